import type { Counts } from '../domain/statistics.js';
import type { Slot } from './rows.js';

/** Tallies are by the day. This is what that day's already held when the rollout began. */
export interface RolloutStart {
  day: string;
  canary: Counts;
  live: Counts;
}

export const rolloutStartAt = (template: string): Slot<RolloutStart> => ({
  pk: `TEMPLATE#${template}`,
  sk: 'ROLLOUT',
  kind: 'rollout_start',
});
