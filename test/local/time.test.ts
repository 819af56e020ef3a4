import { expect, test } from 'vitest';
import { Scheduler } from '../../lib/local/time/scheduler.js';
import { after, put, START, send, startLadder, startProbe } from './probe/probe.js';

const times = (lines) => lines.map(({ timestamp }) => timestamp);

test('a sleep ends while the clock stands still, and a hang times out', async () => {
  const probe = await startProbe();
  expect((await probe.run(['sleep', 2000], ['world'])).now).toBe(START);
  expect(await probe.invoke(['hang'])).toEqual({ ok: false, error: 'The invocation timed out' });
});

test('jobs on the thread pool end in the order that they began, even after one fails', async () => {
  const scheduler = new Scheduler(0);
  const ended: string[] = [];
  const slow = () => new Promise((_, reject) => setImmediate(reject));
  await Promise.all([
    scheduler.hold(slow).catch(() => ended.push('slow')),
    scheduler.hold(() => new Promise((resolve) => process.nextTick(resolve))).then(() => ended.push('quick')),
  ]);
  expect(ended).toEqual(['slow', 'quick']);
});

test('a handler that keeps the processor busy is not timed out for it', async () => {
  const probe = await startProbe();
  expect((await probe.invoke(['stall', 600], put('a'))).ok).toBe(true);
});

test('work moves the clock when asked to', async () => {
  const probe = await startProbe({ workMovesClock: true });
  const [before, , , later] = (await probe.invoke(['world'], ['sleep', 2000], put('a'), ['world'])).result;
  expect(Date.parse(later.now) - Date.parse(before.now)).toBe(2005);
});

test('a delayed message arrives on time, and no delay is over 900 s', async () => {
  const probe = await startProbe();
  expect((await probe.run(send('x', { DelaySeconds: 900 }), send('y', { DelaySeconds: 901 }))).error).toBe(
    'InvalidParameterValue',
  );
  await probe.advance(3600);
  expect(times(await probe.logged('received'))).toEqual([after(900)]);
});

test('a failed message alone comes back, and then is a dead letter', async () => {
  const probe = await startProbe();
  await probe.run(['together', send('fail'), send('fine')]);
  await probe.advance(59);
  expect(await probe.alarm('DeadLetters')).toBe('OK');
  await probe.advance(1);
  expect((await probe.logged('received')).map(({ body }) => body)).toEqual(['fail', 'fine', 'fail']);
  expect(await probe.dead()).toEqual(['fail']);
  expect(await probe.alarm('DeadLetters')).toBe('ALARM');
});

test('a ladder waits on the clock, and its name is used once', async () => {
  const probe = await startProbe();
  expect((await probe.run(startLadder('a', 30), startLadder('a', 30))).error).toBeUndefined();
  expect((await probe.run(startLadder('a:b', 30))).error).toBe('InvalidName');
  await probe.advance(50);
  expect(times(await probe.logged('climbed'))).toEqual([after(30)]);
  expect((await probe.run(startLadder('a', 30))).error).toBe('ExecutionAlreadyExists');
  expect((await probe.usage()).find(({ operation }) => operation === 'StateTransition')?.count).toBe(4);
});

test('in a year the sweep runs only when a row is near, and its heartbeat goes on', async () => {
  const probe = await startProbe();
  const due = 365 * 86_400;
  await probe.run(put('a', { due_shard: 's', due_at: `${after(due)}#a` }));
  const ticks: string[] = [];
  probe.hooks.onInvocation = ({ at }) => ticks.push(at);
  expect(await probe.alarm('Stalled')).toBe('OK');
  await probe.advance(due - 600);
  expect(await probe.alarm('Stalled')).toBe('OK');
  await probe.advance(600);
  expect(ticks).toEqual([after(60), after(due - 60), after(due)]);
});

test('an alarm with metric math follows the emitted metrics', async () => {
  const probe = await startProbe();
  await probe.run(['count', 'Failed', 1]);
  expect(await probe.alarm('SuccessRate')).toBe('OK');
  await probe.run(['count', 'Sent', 99]);
  expect(await probe.alarm('SuccessRate')).toBe('OK');
  await probe.run(['count', 'Failed', 2]);
  expect(await probe.alarm('SuccessRate')).toBe('ALARM');
  await probe.advance(300);
  expect(await probe.alarm('SuccessRate')).toBe('OK');
});

test('without a clock, time runs and can still be moved', async () => {
  const probe = await startProbe({ clock: undefined });
  await probe.run(['sleep', 10], send('x', { DelaySeconds: 600 }));
  expect(await probe.logged('received')).toHaveLength(0);
  await probe.advance(600);
  expect(await probe.logged('received')).toHaveLength(1);
  expect((await probe.now()).getTime()).toBeGreaterThan(Date.now() + 590_000);
});

test('a dumped state goes on in another runtime', async () => {
  const [first, second] = [await startProbe(), await startProbe()];
  await first.run(put('a'), send('x', { DelaySeconds: 20 }), startLadder('a', 30));
  await first.advance(10);
  const state = await first.local('GET', 'state');
  await second.local('PUT', 'state', state);
  expect(await second.local('GET', 'state')).toEqual(state);
  await second.advance(30);
  expect(times(await second.logs())).toEqual([after(20), after(30)]);
});
