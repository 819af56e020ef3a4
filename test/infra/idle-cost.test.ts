import { expect, test } from 'vitest';
import { DUE_SHARDS } from '../../lib/store/rows.js';
import { synth } from './synth.js';

const MINUTES_A_MONTH = 730 * 60;
/** Five pollers on each queue, each holding a 20-second long poll. */
const POLLS_A_MINUTE = 5 * 3;
/** One request, 150 ms at 1,024 MB, an empty read (half a unit) of each shard of the due index, and 1 KB of log. */
const SWEEP_DOLLARS = 0.2e-6 + 0.15 * 0.0000133 + DUE_SHARDS * 0.5 * 0.125e-6 + 0.5e-6;

/** The example's three channels, at us-east-1 list prices with no free tier. */
function idleCosts(): [item: string, count: number, dollars: number][] {
  const { ofType } = synth();
  const alarmed = ofType('Alarm').flatMap((alarm) => alarm.Metrics?.filter((each: any) => each.MetricStat) ?? alarm);
  const polled = ofType('EventSourceMapping').filter((mapping) => !mapping.StartingPosition);
  const units: [string, number, number][] = [
    ['Metrics watched by alarms', alarmed.length, 0.1],
    ['Dashboard', ofType('Dashboard').length, 3],
    ['Queues polled by Lambda', polled.length, POLLS_A_MINUTE * MINUTES_A_MONTH * 0.4e-6],
    ["Secrets, with Firebase's", ofType('Secret').length + 1, 0.4],
    ['Custom metrics emitted while idle', 1, 0.3],
    ['The sweep, every minute', ofType('Rule').length, MINUTES_A_MONTH * SWEEP_DOLLARS],
    ['KMS keys', ofType('Key').length, 1],
  ];
  return units.map(([item, count, price]) => [item, count, count * price]);
}

const costs = idleCosts();
const total = costs.reduce((sum, [, , dollars]) => sum + dollars, 0);

test('an idle stack costs at most $10 a month', () => {
  expect(total).toBeLessThanOrEqual(10);
});
