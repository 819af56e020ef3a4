import { marshall } from '@aws-sdk/util-dynamodb';
import { describe, expect, test } from 'vitest';
import { after, db, get, put, row, START, startProbe } from './probe/probe.js';

const create = (sk: string, fields = {}) => ({
  Put: { TableName: 'probe', Item: row(sk, fields), ConditionExpression: 'attribute_not_exists(pk)' },
});
const transact = (TransactItems: object[], options = {}) => db('TransactWriteItems', { TransactItems, ...options });
const codes = (result) => result.reasons?.map(({ Code }) => Code);
const query = (options: object, key = 'pk') =>
  db('Query', { KeyConditionExpression: `${key} = :p`, ExpressionAttributeValues: { ':p': { S: 'p' } }, ...options });
const sortKeys = ({ Items }) => Items.map(({ sk }) => sk.S);

describe('a transaction', () => {
  test('writes nothing when one condition fails, and says which', async () => {
    const probe = await startProbe();
    const result = await probe.run(put('b'), transact([create('a'), create('b')]));
    expect(codes(result)).toEqual(['None', 'ConditionalCheckFailed']);
    expect((await probe.run(get('a'))).Item).toBeUndefined();
  });

  test('conflicts with whatever overlaps it on an item', async () => {
    const probe = await startProbe();
    const [first, second, apart] = await probe.run([
      'together',
      transact([create('a')]),
      transact([create('b'), create('a')]),
      transact([create('c')]),
    ]);
    expect([first.error, codes(second), apart.error]).toEqual([undefined, ['None', 'TransactionConflict'], undefined]);
  });

  test('is refused with 101 items, or two operations on one', async () => {
    const probe = await startProbe();
    const many = Array.from({ length: 101 }, (_, n) => create(String(n)));
    expect((await probe.run(transact(many))).error).toBe('ValidationException');
    expect((await probe.run(transact([create('a'), create('a')]))).error).toBe('ValidationException');
  });

  test('succeeds again under the same token, for ten minutes', async () => {
    const probe = await startProbe();
    const request = transact([create('a')], { ClientRequestToken: 'token' });
    expect((await probe.run(request, request)).error).toBeUndefined();
    await probe.advance(601);
    expect(codes(await probe.run(request))).toEqual(['ConditionalCheckFailed']);
  });

  test("needs each item's own action", async () => {
    const probe = await startProbe();
    const result = await probe.run(transact([create('a'), { Delete: { TableName: 'probe', Key: row('b') } }]));
    expect(result.error).toBe('AccessDeniedException');
    expect((await probe.logs({ code: 'AccessDenied' }))[0]?.message).toContain('dynamodb:DeleteItem');
  });
});

test('a query pages in either direction', async () => {
  const probe = await startProbe();
  const page = await probe.run(...['b', 'ab', 'c', 'a'].map((sk) => put(sk)), query({ Limit: 3 }));
  const ExclusiveStartKey = page.LastEvaluatedKey;
  expect(sortKeys(page)).toEqual(['a', 'ab', 'b']);
  expect(sortKeys(await probe.run(query({ ExclusiveStartKey })))).toEqual(['c']);
  expect(sortKeys(await probe.run(query({ ExclusiveStartKey, ScanIndexForward: false })))).toEqual(['ab', 'a']);
});

test('an index holds keys only, and lags when asked to', async () => {
  const probe = await startProbe();
  const due = { due_shard: 'p', due_at: after(9000) };
  const read = query({ IndexName: 'due' }, 'due_shard');
  probe.hooks.indexLagMs = () => 1000;
  expect((await probe.run(put('a', { ...due, other: 1 }), read)).Items).toEqual([]);
  await probe.advance(1);
  expect((await probe.run(read)).Items).toEqual([row('a', due)]);
});

test('a condition can compare maps', async () => {
  const probe = await startProbe();
  const ifEqual = (doc: object) =>
    db('UpdateItem', {
      Key: row('a'),
      UpdateExpression: 'SET seen = :doc',
      ConditionExpression: 'doc = :doc',
      ExpressionAttributeValues: marshall({ ':doc': doc }),
    });
  expect((await probe.run(put('a', { doc: { n: [1] } }), ifEqual({ n: [1] }))).error).toBeUndefined();
  expect((await probe.run(ifEqual({ n: [2] }))).error).toBe('ConditionalCheckFailedException');
});

test('a condition that comes again is judged by its own names and values', async () => {
  const probe = await startProbe();
  const putIf = (name: string, values: object) =>
    db('PutItem', {
      Item: row('a', { text: 'bell' }),
      ConditionExpression: 'begins_with(#name, :start)',
      ExpressionAttributeNames: { '#name': name },
      ExpressionAttributeValues: marshall(values),
    });
  await probe.run(put('a', { text: 'bell' }));
  for (const [name, values, error] of [
    ['text', { ':start': 'be' }, undefined],
    ['text', { ':start': 'to' }, 'ConditionalCheckFailedException'],
    ['sk', { ':start': 'be' }, 'ConditionalCheckFailedException'],
    ['text', { ':start': 1 }, 'ValidationException'],
    ['text', { ':start': 'be', ':unused': 1 }, 'ValidationException'],
    ['text', { ':start': 'be', ':unused': 2 }, 'ValidationException'],
    ['text', { ':start': 'bel' }, undefined],
  ] as const)
    expect((await probe.run(putIf(name, values))).error).toBe(error);
});

test.each([
  ['a small put', [put('a')], 1],
  ['a put of 1,200 bytes in 400 characters', [put('a', { text: '钟'.repeat(400) })], 2],
  ['a put with an index row', [put('a', { due_shard: 'p', due_at: 'x' })], 2],
  [
    'moving an index row',
    [put('a', { due_shard: 'p', due_at: 'x' }), put('a', { due_shard: 'p', due_at: 'y' })],
    2 + 3,
  ],
  ['a transaction, whose index row is not doubled', [transact([create('a', { due_shard: 'p', due_at: 'x' })])], 3],
  ['a failed condition', [put('a'), db('PutItem', create('a').Put)], 1 + 1],
  ['a read of 5 KB', [put('a', { text: 'x'.repeat(5000) }), get('a')], 5 + 1],
  ['a consistent query of two rows', [put('a'), put('b'), query({ ConsistentRead: true })], 2 + 1],
])('capacity for %s', async (_, steps, units) => {
  const probe = await startProbe();
  await probe.run(...steps);
  expect((await probe.usage()).reduce((sum, item) => sum + item.units, 0)).toBe(units);
});

test('an expired item lingers before it goes', async () => {
  const probe = await startProbe();
  await probe.run(put('a', { ttl: Date.parse(START) / 1000 + 60 }));
  await probe.advance(86_400);
  expect((await probe.run(get('a'))).Item).toBeDefined();
  await probe.advance(86_400);
  expect((await probe.run(get('a'))).Item).toBeUndefined();
});

test('the stream is filtered and in order, and a poison record blocks nothing', async () => {
  const probe = await startProbe();
  const urgent = ['a', 'poison', 'c', 'd'].map((sk) => create(sk, { lane: 'urgent' }));
  await probe.run(transact([...urgent, create('other')]));
  expect((await probe.logged('stream')).flatMap(({ keys }) => keys)).toEqual(['a', 'c', 'd']);
  expect((await probe.dead()).map((body) => JSON.parse(body).DDBStreamBatchInfo.batchSize)).toEqual([1]);
});

test('a throttled reader uses up none of a stream record’s retries', async () => {
  const probe = await startProbe();
  // From the write on, since the same function makes it.
  probe.hooks.intercept = () => void Object.assign(probe.hooks, { throttlesFunction: () => true });
  await probe.run(put('a', { lane: 'urgent' }));
  await probe.advance(600);
  expect(await probe.logged('stream')).toEqual([]);
  probe.hooks.throttlesFunction = probe.hooks.intercept = undefined;
  await probe.advance(60);
  expect([await probe.logged('stream'), await probe.dead()]).toMatchObject([[{ keys: ['a'] }], []]);
});
