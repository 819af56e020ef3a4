import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { hasRelease, stacksOf } from '../simulation/stacks.js';
import { simulate } from '../simulation/world.js';

test('a world of 600 notifications meets every kind of fault and keeps every promise', async () => {
  const { violations, faults } = await simulate({ seed: 1, notifications: 600 });
  expect(violations).toEqual([]);
  expect(Object.keys(faults).sort()).toEqual([
    'blackout',
    'broken_endpoint',
    'crash_after',
    'crash_before',
    'duplicate_message',
    'jumbled_stream_batch',
    'late_message',
    'lost_execution',
    'lost_reply',
    'partial_batch',
    'provider_refusal',
    'repeated_execution',
    'stale_index',
    'throttle',
    'transaction_conflict',
  ]);
});

test.skipIf(!hasRelease())(
  'an upgrade from the last release in the middle of traffic keeps every promise',
  async () => {
    const { violations, evidence } = await simulate({ seed: 3, notifications: 60, stack: 'released' });
    expect(violations).toEqual([]);
    const [upgrade] = evidence.log.deploys;
    expect(upgrade!.from).toBe('released');
    const leftToDo = upgrade!.before.flatMap(({ channels }) =>
      Object.values(channels).map((state) => state.waiting_for),
    );
    expect(leftToDo).toContain('rung');
  },
);

test('a seed replays exactly in another process, and a run goes on where it stopped', async () => {
  const { fingerprint, evidence } = await simulate({ seed: 2, notifications: 40, stack: 'twilio' });
  expect(new Set(evidence.outbox.flatMap((call) => (call.channel === 'sms' ? call.provider : [])))).toEqual(
    new Set(['twilio']),
  );
  const folder = mkdtempSync(join(tmpdir(), 'belfry-results-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const results = join(folder, 'results.log');
  const run = async (...args: string[]) =>
    (await promisify(execFile)('npm', ['run', 'simulate', '--', ...args])).stdout;
  const part = ['--seed', '2', '--notifications', '40', '--results', results];
  expect(await run(...part)).toContain(`0 violations (${fingerprint})`);

  const resumed = await run(...part);
  expect(resumed).not.toContain('Seed 2');
  for (const output of [resumed, await run('--sum', results, results)])
    expect(output).toContain(`${evidence.records.length} notifications in 1 worlds`);
});

test('a world with direct calls goes another way than with the whole SDK, and keeps every promise too', async () => {
  const options = { seed: 1, notifications: 60 };
  const whole = await simulate(options);
  const direct = await simulate({ ...options, stacks: stacksOf('.', { directCalls: true }) });
  expect([whole.violations, direct.violations]).toEqual([[], []]);
  expect(direct.fingerprint).not.toBe(whole.fingerprint);
});

test('a world that takes too many steps is stopped', async () => {
  await expect(simulate({ seed: 1, notifications: 10, mostSteps: 50 })).rejects.toThrow('not at rest');
});

test('the checker imports nothing but itself and the shape of the evidence', () => {
  const files = readdirSync('test/simulation/checker').map((file) => `test/simulation/checker/${file}`);
  const sources = [...files, 'test/simulation/evidence.ts'].map((file) => readFileSync(file, 'utf8')).join('\n');
  const imported = [...sources.matchAll(/from '(.+)'/g)].map(([, path]) => path!);
  expect(new Set(imported.filter((path) => !/^\.\/[\w-]+\.js$/.test(path)))).toEqual(new Set(['../evidence.js']));
});
