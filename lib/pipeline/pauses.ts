import { type Pause, type PauseTarget, pausesOn } from '../domain/controls.js';
import { newId } from '../domain/ids.js';
import { enqueue } from '../domain/jobs.js';
import { plus } from '../domain/time.js';
import { changeControls, readControls } from '../store/controls.js';
import { laneOf, type Parked, parkedAt, parkedRanges } from '../store/notifications.js';
import { type Page, type Position, queryAcross } from '../store/query.js';
import { RELEASE } from '../store/tasks.js';
import type { Unit } from '../store/unit.js';
import { proceed, update } from './advance.js';
import { eachOf } from './concurrency.js';
import type { Services } from './services.js';

const RELEASE_PAGE = 100;
/** The rest of the provider's rate is left for new mail. */
const BACKLOG_SHARE = 0.8;
/** The lanes have their own queues, so bulk mail that followed at once could overtake. */
const HEAD_START_SECONDS = 1;

export const BY_ITSELF = { by: 'belfry', automatic: true } as const;

/** Returns whether it was not paused before. */
export async function pause(unit: Unit, target: PauseTarget, why: Omit<Pause, 'at'>): Promise<boolean> {
  let isNew = false;
  await changeControls(unit, (controls) => {
    isNew = !controls.pauses?.[target];
    controls.pauses = { [target]: { at: unit.now, ...why }, ...controls.pauses };
  });
  return isNew;
}

export async function resume(unit: Unit, ...targets: PauseTarget[]): Promise<void> {
  await changeControls(unit, (controls) => {
    for (const target of targets) delete controls.pauses?.[target];
  });
  unit.overwrite(RELEASE, { run_at: unit.now, round: newId(unit.now) });
}

/** Returns whether it queued an urgent email. */
async function release(services: Services, { id, channel }: Parked, emailDelay: number): Promise<boolean> {
  let isUrgentEmail = false;
  await update(services, id, async (file) => {
    const { unit, notification } = file;
    isUrgentEmail = false;
    const isParked = notification.jobs[channel]?.stage === 'pause';
    if (isParked && pausesOn(file.controls, channel, file.policy).length > 0) return;
    unit.discard(parkedAt(laneOf(notification), id, channel));
    if (!isParked) return;
    await proceed(file, channel);
    if (channel !== 'email' || notification.jobs.email?.stage !== 'queue') return;
    isUrgentEmail = notification.urgent === true;
    if (emailDelay > 0) enqueue(notification, 'email', unit.now, { until: plus(unit.now, emailDelay) });
  });
  return isUrgentEmail;
}

/**
 * Returns how many seconds its urgent email will take, if it has any. Senders pace only bulk mail, so an urgent backlog is spread out
 * here: all at once, it would be throttled and pause the channel again.
 */
async function releaseAll(services: Services, page: Parked[]): Promise<number | undefined> {
  const { email_per_second = Infinity } = await readControls(services.table);
  const perSecond = email_per_second * BACKLOG_SHARE;
  const emails = page.filter(({ channel }) => channel === 'email');
  const urgent = await eachOf(page, (parked) =>
    release(services, parked, Math.floor(emails.indexOf(parked) / perSecond)),
  );
  return urgent.includes(true) ? Math.ceil(emails.length / perSecond) : undefined;
}

/** A page never holds both lanes. The first half of the ranges are the urgent ones. */
async function parkedPage({ table }: Services, after?: Position): Promise<Page<Parked> & { endsUrgent?: true }> {
  const ranges = parkedRanges();
  const firstBulk = ranges.length / 2;
  const paging = { limit: RELEASE_PAGE, after };
  if (Number(after?.range ?? 0) >= firstBulk) return queryAcross(table, ranges, paging);
  const page = await queryAcross<Parked>(table, ranges.slice(0, firstBulk), paging);
  return page.next ? page : { ...page, next: { range: firstBulk }, endsUrgent: true };
}

/** Sends on a page of what is no longer paused, urgent first. Returns whether there is more to do at once. */
export async function releasePage(services: Services): Promise<boolean> {
  const { table } = services;
  const task = await table.get(RELEASE);
  if (!task) return false;
  const page = await parkedPage(services, task.after);
  const urgentSeconds = await releaseAll(services, page.items);
  const seconds = urgentSeconds === undefined ? 0 : Math.max(urgentSeconds, page.endsUrgent ? HEAD_START_SECONDS : 0);
  return table.transact(async (unit) => {
    // Another worker got here first, or a later resume has started again and has its own timer.
    if (JSON.stringify(await unit.get(RELEASE)) !== JSON.stringify(task)) return false;
    const run_at = seconds > 0 ? plus(unit.now, seconds) : task.run_at;
    if (page.next) unit.put(RELEASE, { ...task, run_at, after: page.next });
    else unit.delete(RELEASE);
    return page.next !== undefined && seconds === 0;
  });
}
