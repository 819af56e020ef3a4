// When many different emails fail in a row, the channel pauses itself, probes, and resumes.
import { pausesOn } from '../domain/controls.js';
import { enqueue } from '../domain/jobs.js';
import type { Job, Notification } from '../domain/notification.js';
import { MINUTE, plus } from '../domain/time.js';
import type { SendResult } from '../providers/types.js';
import { controlsOf, readControls } from '../store/controls.js';
import { laneOf, type Parked, parkedAt, parkedRanges } from '../store/notifications.js';
import { queryAcross } from '../store/query.js';
import { FAILURE_STREAK, PROBE } from '../store/tasks.js';
import { emitCounts, logger } from '../telemetry.js';
import { update } from './advance.js';
import { clear } from './clearance.js';
import { eachOf } from './concurrency.js';
import { pause, resume } from './pauses.js';
import { reviveEmail } from './revive.js';
import type { Services } from './services.js';

const PROBE_SECONDS = MINUTE;
const PROBE_CANDIDATES = 25;

/** A success must end the streak, but reading it for every email would cost every email. */
let streakClearedAt = 0;

async function endStreak({ table }: Services, job: Job): Promise<void> {
  const wasRetried = (job.calls ?? 0) > 1;
  if (!wasRetried && Date.now() - streakClearedAt < MINUTE * 1000) return;
  streakClearedAt = Date.now();
  await table.transact(async (unit) => {
    await unit.get(FAILURE_STREAK);
    unit.delete(FAILURE_STREAK);
  });
}

async function extendStreak(services: Services, id: string): Promise<void> {
  const { table, spec, settings } = services;
  streakClearedAt = 0;
  const streak = await table.transact(async (unit) => {
    const [{ ids }, controls] = await Promise.all([
      unit.getOr(FAILURE_STREAK, { ids: [] }),
      unit.get(controlsOf(table)),
    ]);
    if (controls?.pauses?.outage || ids.includes(id)) return undefined;
    if (ids.length + 1 < spec.alarms.pauseAfterFailures) {
      unit.put(FAILURE_STREAK, { ids: [...ids, id] });
      return undefined;
    }
    unit.delete(FAILURE_STREAK);
    await pause(unit, 'outage', { by: 'belfry', reason: `${ids.length + 1} different emails failed in a row.` });
    unit.overwrite(PROBE, { run_at: plus(unit.now, PROBE_SECONDS) });
    return [...ids, id];
  });
  if (!streak) return;
  logger.error('Email paused itself, because many different messages failed in a row', { failures: streak.length });
  emitCounts({ Instance: settings.instance }, { ChannelPaused: 1 });
  // Those that ran out of retries before the outage was recognised wait with the rest.
  await eachOf(streak, (failed) => reviveEmail(services, failed));
}

async function endOutage({ table }: Services): Promise<void> {
  await table.transact(async (unit) => {
    await resume(unit, 'outage');
    unit.discard(PROBE);
  });
  logger.info('Email resumed by itself');
}

export async function watchForOutage(
  services: Services,
  notification: Notification,
  job: Job,
  result: SendResult,
): Promise<void> {
  if (result.kind === 'accepted') await (job.probe ? endOutage(services) : endStreak(services, job));
  const isOutage =
    result.kind === 'transient' || result.kind === 'unknown' || (result.kind === 'throttled' && notification.urgent);
  if (isOutage && !job.probe) await extendStreak(services, notification.id);
}

async function sendAsProbe(services: Services, { id }: Parked): Promise<boolean> {
  const notification = await update(services, id, async (file) => {
    const { unit, notification } = file;
    const isParked = notification.jobs.email?.stage === 'pause';
    if (isParked && pausesOn(file.controls, 'email', file.policy).some((target) => target !== 'outage')) return;
    unit.discard(parkedAt(laneOf(notification), id, 'email'));
    if (isParked && (await clear(file, 'email'))) enqueue(notification, 'email', unit.now, { probe: true });
  });
  return notification?.jobs.email?.probe === true;
}

/** Lets one waiting email past the pause. With none to try, the next real email is as good a test. */
export async function probe(services: Services): Promise<void> {
  const { table, settings } = services;
  const isPaused = (await readControls(table)).pauses?.outage !== undefined;
  const isMine = await table.transact(async (unit) => {
    const task = await unit.get(PROBE);
    if (!task || task.run_at > unit.now) return false;
    if (isPaused) unit.put(PROBE, { run_at: plus(unit.now, PROBE_SECONDS) });
    else unit.delete(PROBE);
    return isPaused;
  });
  if (!isMine) return;
  emitCounts({ Instance: settings.instance }, { ChannelPaused: 1 });
  const { items } = await queryAcross<Parked>(table, parkedRanges('email'), { limit: PROBE_CANDIDATES });
  // A random one, so that a message which always fails cannot keep the channel paused.
  const first = Math.floor(Math.random() * items.length);
  for (const parked of [...items.slice(first), ...items.slice(0, first)]) {
    if (await sendAsProbe(services, parked)) return;
  }
  await endOutage(services);
}
