// What a world leaves behind: a line of counts, which add up across worlds, runs and machines.
import { existsSync, readFileSync } from 'node:fs';
import type { StackName } from './stacks.js';
import type { simulate } from './world.js';

export interface Summary {
  seed: number;
  /** Its fresh sends. */
  size: number;
  stack: StackName;
  directCalls?: boolean;
  /** Absent if the world did not finish. */
  fingerprint?: string;
  counts: Record<string, number>;
}

function sumOf(entries: [name: string, count: number][]) {
  const sums: Record<string, number> = {};
  for (const [name, count] of entries) sums[name] = (sums[name] ?? 0) + count;
  return sums;
}

export function countsOf({ evidence, violations, calls, faults }: Awaited<ReturnType<typeof simulate>>) {
  const { records, outbox, log } = evidence;
  const channels = records.flatMap((record) => Object.entries(record.channels));
  const names = [
    ...violations.map(({ promise }) => `broken: ${promise}`),
    ...log.deploys.map(({ from }) => `deploys over: ${from}`),
    ...channels.map(([channel, { status }]) => `ended: ${channel} ${status}`),
    ...channels.flatMap(([, { suppression_reason: reason, suppression_detail: detail = '' }]) =>
      reason ? `suppressed: ${reason} ${detail}`.trim() : [],
    ),
  ];
  return sumOf([
    ['notifications', records.length],
    ['violations', violations.length],
    ['calls open to faults', calls],
    ['provider calls', outbox.length],
    ['complaints', log.complaints.length],
    ['socket frames', log.sockets.flatMap(({ frames }) => frames).length],
    ...Object.entries(faults).map(([name, count]): [string, number] => [`fault: ${name}`, count]),
    ...names.map((name): [string, number] => [name, 1]),
  ]);
}

export const isClean = ({ fingerprint, counts }: Summary) => fingerprint !== undefined && counts.violations === 0;

/** By seed. A world that was run again counts once, as it last went. */
export function readSummaries(files: string[]) {
  const lines = files.flatMap((file) => (existsSync(file) ? readFileSync(file, 'utf8').split('\n') : []));
  const summaries: Summary[] = lines.filter(Boolean).map((line) => JSON.parse(line));
  return new Map(summaries.map((summary) => [summary.seed, summary]));
}

export function report(summaries: Summary[]) {
  const totals = sumOf(
    summaries.flatMap(({ stack, directCalls, fingerprint, counts }): [string, number][] => [
      [fingerprint ? `worlds: ${stack}` : 'worlds that did not finish', 1],
      [`notifications: ${directCalls ? 'with direct calls' : 'through the whole SDK'}`, counts.notifications ?? 0],
      ...Object.entries(counts),
    ]),
  );
  const { notifications = 0, 'CPU seconds': seconds = 1 } = totals;
  const failed = summaries.filter((summary) => !isClean(summary)).map(({ seed }) => seed);
  return [
    ...Object.keys(totals)
      .sort()
      .map((name) => `${String(totals[name]).padStart(9)}  ${name}`),
    `\n${notifications} notifications in ${summaries.length} worlds, ${(notifications / seconds).toFixed(1)} to a CPU second.`,
    failed.length > 0 ? `These seeds failed: ${failed.join(', ')}.` : 'No promise was broken.',
  ].join('\n');
}
