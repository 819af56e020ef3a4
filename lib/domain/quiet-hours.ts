import { DateTime } from 'luxon';
import type { Instant } from './time.js';

/** When the quiet hours that `now` falls in end, or nothing outside them. Equal ends mean that there are none. */
export function quietUntil(hours: { start: string; end: string }, zone: string, now: Instant): Instant | undefined {
  const local = DateTime.fromISO(now, { zone });
  const time = local.toISOTime()?.slice(0, 5) ?? '';
  const { start, end } = hours;
  const isQuiet = start <= end ? time >= start && time < end : time >= start || time < end;
  if (!isQuiet) return undefined;
  const [hour, minute] = end.split(':').map(Number);
  const ending = local.plus({ days: time < end ? 0 : 1 }).set({ hour, minute, second: 0, millisecond: 0 });
  // When the clocks go back, the end may come round twice.
  const next = ending.getPossibleOffsets().filter((candidate) => candidate > local);
  return new Date(Math.min(...next.map((candidate) => candidate.toMillis()))).toISOString();
}
