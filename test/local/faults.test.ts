import { expect, test } from 'vitest';
import { db, get, put, row, send, startProbe } from './probe/probe.js';

const email = (to = 'ada@example.com', FromEmailAddress = 'hello@acme.example') => [
  'call',
  'ses',
  'SendEmail',
  {
    FromEmailAddress,
    Destination: { ToAddresses: [to] },
    EmailTags: [{ Name: 'notification_id', Value: 'n1' }],
    Content: { Simple: { Subject: { Data: 'Hello' }, Body: { Text: { Data: 'Text' } } } },
  },
];
const push = [
  'push',
  { notificationId: 'n1', template: 't', token: 'a', title: 'T', body: 'B', data: {}, timeToLiveSeconds: 9 },
];
const stored = async (probe) =>
  (await probe.local('GET', 'state')).items.flatMap(({ pk, sk }) => (pk.S === 'p' ? sk.S : []));

test.each([
  ['before', ['a']],
  ['after', ['a', 'b']],
] as const)('a crash %s a call ends that invocation alone', async (when, written) => {
  const probe = await startProbe();
  await probe.crash({ function: 'sweep', operation: 'PutItem', call: 2, when });
  const [crashed, other] = await Promise.all([
    probe.invoke(put('a'), put('b'), get('a'), put('c')),
    probe.invoke(get('x'), get('x'), get('x')),
  ]);
  expect([crashed.ok, other.ok]).toEqual([false, true]);
  expect(await stored(probe)).toEqual(written);
});

test('a crash while filling a cache hangs nobody else', async () => {
  const probe = await startProbe();
  await probe.run(put('a'));
  await probe.crash({ function: 'sweep' });
  expect((await probe.invoke(['cached', get('a')])).ok).toBe(false);
  expect((await probe.run(['cached', get('a')])).Item).toEqual(row('a'));
});

test.each([
  ['lost_reply', 'TimeoutError', ['a']],
  ['throttle', 'ThrottlingException', []],
  ['transaction_conflict', 'TransactionConflictException', []],
] as const)('the interceptor can answer %s', async (verdict, error, written) => {
  const probe = await startProbe();
  probe.hooks.intercept = () => verdict;
  expect((await probe.run(put('a'))).error).toBe(error);
  expect(await stored(probe)).toEqual(written);
});

test('a partial batch hands back the rest', async () => {
  const probe = await startProbe();
  probe.hooks.intercept = () => 'partial_batch';
  const result = await probe.run(db('BatchGetItem', { RequestItems: { probe: { Keys: [row('a'), row('b')] } } }));
  expect(result.UnprocessedKeys.probe.Keys).toEqual([row('b')]);
});

test('hooks duplicate and reorder records', async () => {
  const probe = await startProbe();
  probe.hooks.queueMessage = (_, body) => (body === 'a' ? { copies: 2, delaySeconds: 1 } : undefined);
  probe.hooks.streamBatch = (_, records) => [...records, ...records];
  await probe.run(send('a'), send('b'), put('s', { lane: 'urgent' }));
  await probe.advance(1);
  expect((await probe.logged('received')).map(({ body }) => body)).toEqual(['b', 'a', 'a']);
  expect((await probe.logged('stream'))[0]?.keys).toEqual(['s', 's']);
});

test("an invocation's record counts calls made together as one round trip", async () => {
  const probe = await startProbe();
  await probe.run(['together', get('a'), get('b')], put('a'));
  const [record] = (await probe.local('GET', 'invocations')).items;
  expect([record.calls.length, record.round_trips, record.cold]).toEqual([3, 2, true]);
});

test('a provider fault strikes the address named, as often as asked', async () => {
  const probe = await startProbe();
  await probe.fault('email', 'transient', 1, { to: 'bo@example.com' });
  await probe.fault('email', 'permanent', 5);
  await probe.fault('email', 'permanent', 0);
  const { result } = await probe.invoke(email(), email('bo@example.com'), email('bo@example.com'));
  expect(result.map(({ error }) => error)).toEqual([undefined, 'InternalFailure', undefined]);
  expect(await probe.outbox({ outcome: 'rejected' })).toMatchObject([{ index: 1, notification_id: 'n1' }]);
});

test('SES refuses what is not 7-bit, and keeps to a quota', async () => {
  const probe = await startProbe();
  expect((await probe.run(email('ada@example.com', 'Jörg <j@acme.example>'))).error).toBe('BadRequestException');
  await probe.local('POST', 'quota', { channel: 'email', per_second: 2, per_day: 3 });
  expect((await probe.run(email(), email(), email())).error).toBe('TooManyRequestsException');
  await probe.advance(1);
  await probe.run(email(), email());
  expect(await probe.outbox({ outcome: 'accepted' })).toHaveLength(3);
});

test('firebase-admin understands the fake FCM', async () => {
  const probe = await startProbe();
  await probe.fault('push', 'unregistered');
  await probe.fault('push', 'transient');
  const { result } = await probe.invoke(push, push, push);
  expect(result.map(({ kind }) => kind)).toEqual(['dead_address', 'transient', 'accepted']);
  expect(await probe.outbox()).toHaveLength(3);
});
