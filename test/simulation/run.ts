// npm run simulate -- --notifications 1000000 --jobs 8 --results million.log

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { Command } from 'commander';
import pMap from 'p-map';
import { wholeNumber } from '../../lib/cli/arguments.js';
import { V8_FLAGS } from '../support/suite.js';
import { hasRelease, RELEASE, type StackName, stacksFrom, stacksOf } from './stacks.js';
import { isClean, readSummaries, report, type Summary } from './summary.js';
import type { Assignment } from './world-process.js';

const positive = wholeNumber(1, Number.MAX_SAFE_INTEGER);

const options = new Command('simulate')
  .option('--seed <number>', 'the first world’s seed; each further world takes the next', positive, 1)
  .option('--notifications <number>', 'how many fresh sends to make; others come on top', positive, 1_000)
  .option('--world-size <number>', 'the most fresh sends in one world', positive, 2_000)
  .option('--jobs <number>', 'how many worlds to run at once', positive, 1)
  .option('--results <file>', 'add a line for each world to this file, and skip the clean ones that it has')
  .option('--minutes <number>', 'start no world after this long', positive)
  .option('--sum <files...>', 'only add up these files of results')
  .option('--direct-calls', 'skip the SDK’s signing and encoding for the table, the queues and the bus')
  .option('--explain', 'print the record and the provider calls behind each violation')
  .parse()
  .opts();

function planWorlds(): Pick<Summary, 'seed' | 'size' | 'stack'>[] {
  const { seed: first, notifications, worldSize } = options;
  const canUpgrade = hasRelease();
  if (!canUpgrade) console.log(`The history has no commit ${RELEASE}, so no world starts with an upgrade.`);
  const stacks: StackName[] = [canUpgrade ? 'released' : 'example', 'example', 'twilio'];
  return Array.from({ length: Math.ceil(notifications / worldSize) }, (_, index) => ({
    seed: first + index,
    size: Math.min(worldSize, notifications - index * worldSize),
    stack: stacks[(first + index) % stacks.length]!,
  }));
}

async function runWorld(assignment: Assignment): Promise<Summary> {
  const { seed, size, stack } = assignment;
  const { directCalls } = options;
  let summary: Summary = { seed, size, stack, directCalls, counts: {} };
  const execArgv = ['--import', 'tsx', ...V8_FLAGS];
  const child = fork(new URL('world-process.ts', import.meta.url), [JSON.stringify(assignment)], { execArgv });
  child.on('message', (message: Summary) => {
    summary = { ...summary, ...message };
  });
  await once(child, 'close');
  if (options.results) appendFileSync(options.results, `${JSON.stringify(summary)}\n`);
  const replay = `--seed ${seed} --notifications ${size} --world-size ${size}${directCalls ? ' --direct-calls' : ''}`;
  if (!isClean(summary)) console.log(`  Replay: npm run simulate -- ${replay} --explain`);
  return summary;
}

async function run() {
  const known = readSummaries(options.results ? [options.results] : []);
  const worlds = planWorlds();
  const isDone = ({ seed, size }: (typeof worlds)[number]) =>
    known.get(seed)?.size === size && isClean(known.get(seed)!);
  const left = worlds.filter((world) => !isDone(world));
  const stacks = stacksOf('.', { directCalls: options.directCalls });
  const assemblies: Assignment['assemblies'] = {};
  for (const name of new Set(left.flatMap(({ stack }) => stacksFrom(stack)))) assemblies[name] = await stacks(name);
  await pMap(
    left,
    async (world) => {
      if (process.uptime() > 60 * (options.minutes ?? Infinity)) return;
      known.set(world.seed, await runWorld({ ...world, assemblies, explain: options.explain }));
    },
    { concurrency: options.jobs },
  );
  console.log(`\n${worlds.filter(isDone).length} of this run’s ${worlds.length} worlds are done and clean.`);
  return known;
}

const summaries = [...(options.sum ? readSummaries(options.sum) : await run()).values()];
console.log(`\n${report(summaries)}`);
if (summaries.length === 0 || !summaries.every(isClean)) process.exitCode = 1;
