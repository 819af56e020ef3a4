// A page may be done twice after a crash. Each subscriber's `event_id` makes that harmless.
import { Refusal } from '../domain/errors.js';
import { newId } from '../domain/ids.js';
import type { ChannelState, Notification } from '../domain/notification.js';
import { addCounts } from '../domain/statistics.js';
import { HOUR, later, plus, secondsBetween } from '../domain/time.js';
import type { Template } from '../spec/compiled.js';
import { changeControls } from '../store/controls.js';
import { countRows, query, shardsOf } from '../store/query.js';
import {
  type Broadcast,
  type BroadcastPart,
  broadcastAt,
  broadcastPartAt,
  type Subscription,
  subscribersOf,
  TOPIC_SHARDS,
} from '../store/topics.js';
import type { Unit } from '../store/unit.js';
import { accept } from './accept.js';
import { keptUntil } from './compose.js';
import { eachOf } from './concurrency.js';
import { orderOf } from './order.js';
import type { Services } from './services.js';

const PAGE = 100;
/** Counts about half a million subscribers. Beyond that, the total grows as the fan-out goes. */
const COUNTING_CALLS = 6;

export interface BroadcastRequest extends Pick<Broadcast, 'topic' | 'tenant' | 'send_at'> {
  template: Template;
  data: Record<string, unknown>;
}

export interface Progress {
  broadcast: Broadcast;
  parts: BroadcastPart[];
}

export async function startBroadcast(services: Services, unit: Unit, request: BroadcastRequest): Promise<Progress> {
  const { template, data, ...rest } = request;
  const run_at = later(unit.now, request.send_at);
  const kept_until = keptUntil(services, run_at);
  const broadcast: Broadcast = {
    ...rest,
    id: `b_${newId(unit.now)}`,
    template: template.name,
    data: services.keyring.seal(data),
    created_at: unit.now,
    expires_at: plus(run_at, template.lifetimeSeconds),
    kept_until,
  };
  unit.put(broadcastAt(broadcast.id), broadcast);
  const parts = await eachOf(shardsOf(TOPIC_SHARDS), async (shard) => {
    const expected = await countRows(unit.table, subscribersOf(request.topic, shard), COUNTING_CALLS);
    const part = {
      broadcast_id: broadcast.id,
      shard,
      run_at,
      expected,
      processed: 0,
      outcomes: {},
      channel_outcomes: {},
      kept_until,
    };
    unit.put(broadcastPartAt(broadcast.id, shard), part);
    return part;
  });
  return { broadcast, parts };
}

export async function progressOf(unit: Unit, id: string): Promise<Progress | undefined> {
  const [broadcast, parts] = await Promise.all([
    unit.get(broadcastAt(id)),
    Promise.all(shardsOf(TOPIC_SHARDS).map((shard) => unit.get(broadcastPartAt(id, shard)))),
  ]);
  return broadcast && { broadcast, parts: parts.filter((part) => part !== undefined) };
}

/** Stops the fan-out, and through the controls whatever it has already queued. */
export async function cancelBroadcast(unit: Unit, broadcast: Broadcast): Promise<void> {
  if (broadcast.cancelled_at) return;
  unit.put(broadcastAt(broadcast.id), Object.assign(broadcast, { cancelled_at: unit.now, data: undefined }));
  const lifetime = secondsBetween(later(broadcast.created_at, broadcast.send_at), broadcast.expires_at);
  const until = plus(unit.now, lifetime + HOUR);
  await changeControls(unit, (controls) => {
    const kept = Object.entries(controls.cancelled_broadcasts ?? {}).filter(([, end]) => end > unit.now);
    controls.cancelled_broadcasts = Object.fromEntries([...kept, [broadcast.id, until]]);
  });
}

export function expireBroadcast({ table }: Services, id: string): Promise<void> {
  return table.transact(async (unit) => {
    const broadcast = await unit.get(broadcastAt(id));
    if (broadcast) unit.put(broadcastAt(id), { ...broadcast, data: undefined });
  });
}

const outcomeOn = (state: ChannelState): string => state.suppression_reason ?? 'accepted';

/** One outcome for each subscriber: accepted on some channel, or else the most telling reason. */
function outcomeOf({ channels }: Notification): string {
  const outcomes = Object.values(channels).map(outcomeOn);
  return outcomes.includes('accepted')
    ? 'accepted'
    : (outcomes.findLast((outcome) => outcome !== 'no_address') ?? 'no_address');
}

async function notify(
  services: Services,
  broadcast: Broadcast,
  data: Record<string, unknown>,
  to: string,
): Promise<Notification | undefined> {
  const { id, template, tenant } = broadcast;
  try {
    const order = {
      ...orderOf(services, { template, to, data, tenant, event_id: `broadcast:${id}` }),
      broadcast_id: id,
    };
    return (await services.table.transact((unit, attempt) => accept(services, unit, order, attempt))).notification;
  } catch (error) {
    // A deploy has removed the template, or changed its data.
    if (error instanceof Refusal && error.status < 500) return undefined;
    throw error;
  }
}

/** Returns whether this worker should go on to the next page. */
export async function fanOutPage(services: Services, part: BroadcastPart): Promise<boolean> {
  const { table, keyring } = services;
  const broadcast = await table.get(broadcastAt(part.broadcast_id));
  const data = broadcast?.data ? keyring.open<Record<string, unknown>>(broadcast.data) : undefined;
  const range = subscribersOf(broadcast?.topic ?? '', part.shard);
  const page = data && (await query<Subscription>(table, range, { limit: PAGE, after: part.after }));
  const made =
    broadcast && page ? await eachOf(page.items, ({ user_id }) => notify(services, broadcast, data, user_id)) : [];
  const byChannel = made.flatMap((notification) => Object.entries(notification?.channels ?? {}));
  const slot = broadcastPartAt(part.broadcast_id, part.shard);
  return table.transact(async (unit) => {
    // Of two workers on one page, only the first counts it and goes on.
    if (JSON.stringify(await unit.get(slot)) !== JSON.stringify(part)) return false;
    unit.put(slot, {
      ...part,
      run_at: page?.next && part.run_at,
      after: page?.next,
      processed: part.processed + made.length,
      expected: page && !page.next ? part.processed + made.length : part.expected,
      outcomes: addCounts(part.outcomes, ...made.map((each) => ({ [each ? outcomeOf(each) : 'refused']: 1 }))),
      channel_outcomes: addCounts(
        part.channel_outcomes,
        ...byChannel.map(([name, state]) => ({ [`${name}/${outcomeOn(state)}`]: 1 })),
      ),
    });
    return page?.next !== undefined;
  });
}
