// Keeps a bulk lane within its share of the provider's quotas, so that a blast never spends a reset's share.
import type { Job } from '../domain/notification.js';
import { instantOf, MINUTE, plus } from '../domain/time.js';
import type { Quota } from '../providers/types.js';
import { takePlace } from '../store/pace.js';
import type { Table } from '../store/table.js';
import { describeError, logger } from '../telemetry.js';
import type { Courier } from './couriers.js';

const BULK_SHARE = 0.8;
const QUOTA_CACHE_MILLISECONDS = 60_000;
const SPENT_DAY_WAIT_SECONDS = 15 * MINUTE;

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

async function delayFor(table: Table, courier: Courier, hasPlace: boolean): Promise<Delay> {
  const snapshot = freshSnapshot(courier) ?? (await readSnapshot(courier));
  const { perSecond, perDay = Infinity, usedInLastDay = 0 } = snapshot.quota;
  if (perSecond && !hasPlace) {
    const place = await takePlace(table, courier.channel, Math.ceil(1e6 / (perSecond * BULK_SHARE)) / 1000);
    if (place > Date.now()) return { until: instantOf(Math.ceil(place)), paced: true };
  }
  if (usedInLastDay + snapshot.sentSince >= perDay * BULK_SHARE) {
    return { until: plus(instantOf(Date.now()), SPENT_DAY_WAIT_SECONDS) };
  }
  snapshot.sentSince += 1;
  return undefined;
}

/** Says how long one message must wait, if at all. */
export type Pacer = (hasPlace: boolean) => Promise<Delay>;

/** Asks once, however often the transaction around it is tried. */
export function pacer(table: Table, courier: Courier): Pacer {
  let answer: Promise<Delay> | undefined;
  return (hasPlace) => {
    answer ??= delayFor(table, courier, hasPlace);
    return answer;
  };
}
