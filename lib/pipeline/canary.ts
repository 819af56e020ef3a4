import { canaryOf } from '../domain/controls.js';
import { addCounts, type Counts, whyCanaryIsWorse } from '../domain/statistics.js';
import { DAY, dayOf, instantOf, plus } from '../domain/time.js';
import { changeControls, readControls } from '../store/controls.js';
import { readTallies } from '../store/statistics.js';
import { emitCounts, logger } from '../telemetry.js';
import { templateIn } from './catalog.js';
import type { Services } from './services.js';

/** Reaches back before the rollout, so that a canary at 100% still has something to be compared with. */
const COMPARED_DAYS = 7;

/** Called after a bad outcome on `version`. Rolls it back if it is a canary and is significantly worse. */
export async function reviewCanary({ table, spec, settings }: Services, name: string, version: number): Promise<void> {
  const template = templateIn(spec, name);
  if (!template || version === template.live) return;
  const canary = canaryOf(await readControls(table), template);
  if (canary?.version !== version) return;
  const from = dayOf(plus(instantOf(Date.now()), -COMPARED_DAYS * DAY));
  const tallies = await readTallies(table, name, from);
  const countsOf = (wanted: number): Counts =>
    addCounts(...tallies.filter((tally) => tally.version === wanted).map((tally) => tally.counts));
  const reason = whyCanaryIsWorse(countsOf(version), countsOf(template.live));
  if (!reason) return;
  const rolledBack = await table.transact(async (unit) => {
    let changed = false;
    await changeControls(unit, (controls) => {
      const rollout = canaryOf(controls, template);
      changed = rollout?.version === version;
      if (!rollout || !changed) return;
      Object.assign(rollout, { percent: 0, rolled_back: { at: unit.now, from_percent: rollout.percent, reason } });
    });
    return changed;
  });
  if (!rolledBack) return;
  logger.warn('A canary was rolled back', { template: name, version, reason });
  emitCounts({ Instance: settings.instance }, { CanaryRolledBack: 1 });
}
