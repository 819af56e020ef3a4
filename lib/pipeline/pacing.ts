// Keeps a bulk lane within its share of the provider's quotas, so that a blast never spends a reset's share.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from '../domain/notification.js';
import { DAY, instantOf, MINUTE } from '../domain/time.js';
import type { Quota } from '../providers/types.js';
import { emptyLine, takePlace } from '../store/pace.js';
import { shardsOf } from '../store/query.js';
import { StaleReads, type Table } from '../store/table.js';
import type { Unit } from '../store/unit.js';
import { describeError, logger } from '../telemetry.js';
import type { Courier } from './couriers.js';

const BULK_SHARE = 0.8;
const QUOTA_CACHE_MILLISECONDS = 60_000;
const SPENT_DAY_WAIT_SECONDS = 15 * MINUTE;
/** In milliseconds. A turn that is nearer than the first is taken now. */
const SHORTEST_SLEEP = 50;
const LONGEST_SLEEP = 8_000;
const YEAR_MILLISECONDS = 365 * DAY * 1000;
/** A key takes 1,000 writes a second, so a higher rate is shared among several lines. */
const PLACES_PER_LINE_PER_SECOND = 500;
const MAX_LINES = 32;

interface Snapshot {
  quota: Quota;
  readAt: number;
  sentSince: number;
}

const snapshots = new WeakMap<Courier, Snapshot>();

function freshSnapshot(courier: Courier): Snapshot | undefined {
  const snapshot = snapshots.get(courier);
  return snapshot && Date.now() - snapshot.readAt < QUOTA_CACHE_MILLISECONDS ? snapshot : undefined;
}

async function readSnapshot(courier: Courier): Promise<Snapshot> {
  const quota = await courier.quota().catch((error: unknown) => {
    logger.warn('The provider’s quota could not be read', describeError(error));
    return snapshots.get(courier)?.quota ?? {};
  });
  // A neighbour in the batch may have read it meanwhile, and begun to count.
  const snapshot = freshSnapshot(courier) ?? { quota, readAt: Date.now(), sentSince: 0 };
  snapshots.set(courier, snapshot);
  return snapshot;
}

type Delay = Pick<Job, 'until' | 'paced'> | undefined;

/** A message that is to come back through its queue. With `paced`, it then goes at once. */
const backAt = (time: number, paced?: true): Delay => ({ until: instantOf(Math.ceil(time)), paced });

/**
 * A queue's delays are whole seconds and bunch messages up, so the last stretch is slept. A message that would sleep
 * too long takes a place in a second line, which says when to come back and ask again.
 */
async function waitForTurn(table: Table, channel: string, perSecond: number): Promise<Delay | 'slept'> {
  const lines = Math.min(Math.ceil(perSecond / PLACES_PER_LINE_PER_SECOND), MAX_LINES);
  const name = `${channel}#${Math.floor(table.seed * lines)}`;
  const gap = Math.ceil((1e6 * lines) / perSecond) / 1000;
  const turn = await takePlace(table, { name, gap, shortestWait: 0, longestWait: LONGEST_SLEEP });
  if (turn === undefined) {
    const later = { name: `${name}#later`, gap, shortestWait: LONGEST_SLEEP, longestWait: YEAR_MILLISECONDS };
    return backAt((await takePlace(table, later)) ?? Date.now() + LONGEST_SLEEP);
  }
  const isNear = (): boolean => turn - Date.now() < SHORTEST_SLEEP;
  if (isNear()) return undefined;
  await sleep(turn - Date.now());
  // The turn is a time on the clock, which may have been set back or stopped meanwhile.
  return isNear() ? 'slept' : backAt(turn, true);
}

async function delayFor(table: Table, courier: Courier, hasPlace: boolean): Promise<Delay | 'slept'> {
  const snapshot = freshSnapshot(courier) ?? (await readSnapshot(courier));
  const { perSecond, perDay = Infinity, usedInLastDay = 0 } = snapshot.quota;
  if (usedInLastDay + snapshot.sentSince >= perDay * BULK_SHARE)
    return backAt(Date.now() + SPENT_DAY_WAIT_SECONDS * 1000);
  // Counted before the wait, so that neighbours cannot all take the day's last send.
  snapshot.sentSince += 1;
  const delay = perSecond && !hasPlace ? await waitForTurn(table, courier.channel, perSecond * BULK_SHARE) : undefined;
  if (typeof delay === 'object') snapshot.sentSince -= 1;
  return delay;
}

/** Cancelled messages leave places that nobody will use. The second line only says when to ask again, so it can go. */
export function forgetLaterPlaces(unit: Unit): void {
  for (const channel of ['email', 'sms'])
    for (const line of shardsOf(MAX_LINES)) emptyLine(unit, `${channel}#${line}#later`);
}

/** Says how long one message must wait, if at all. */
export type Pacer = (hasPlace: boolean) => Promise<Delay>;

/** Asks once, however often the transaction around it is tried. After a sleep, the message is decided afresh. */
export function pacer(table: Table, courier: Courier): Pacer {
  let answer: { delay: Delay } | undefined;
  return async (hasPlace) => {
    if (answer) return answer.delay;
    const delay = await delayFor(table, courier, hasPlace);
    answer = { delay: delay === 'slept' ? undefined : delay };
    if (delay === 'slept') throw new StaleReads();
    return delay;
  };
}
