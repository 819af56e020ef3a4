import { instantOf, plus } from '../domain/time.js';
import { type Settings, SWEEP_LOOKAHEAD_SECONDS } from '../spec/wiring.js';
import { type Timer, timersDueBy } from '../store/due.js';
import { shardsOf } from '../store/query.js';
import { DUE_SHARDS } from '../store/rows.js';
import type { Table } from '../store/table.js';
import { emitCounts } from '../telemetry.js';
import { eachOf } from './concurrency.js';
import { type Message, sendAll } from './queues.js';
import { required } from './services.js';

/** With 64 shards, 192,000 timers a minute. */
const TIMERS_PER_SHARD = 3_000;

export const timerMessage = (queue: string, { pk, sk, due_at }: Timer): Message => ({
  queue,
  body: JSON.stringify({ pk, sk }),
  notBefore: due_at,
});

/** Hands over what falls due before the next sweep, each delayed to its own second. */
export async function sweep(table: Table, settings: Settings): Promise<void> {
  const queue = required(settings.timersQueue, 'timersQueue');
  const until = plus(instantOf(Date.now()), SWEEP_LOOKAHEAD_SECONDS);
  const timers = await eachOf(shardsOf(DUE_SHARDS), (shard) => timersDueBy(table, shard, until, TIMERS_PER_SHARD));
  await sendAll(timers.flat().map((timer) => timerMessage(queue, timer)));
  emitCounts({ Instance: settings.instance }, { SweepRan: 1 });
}
