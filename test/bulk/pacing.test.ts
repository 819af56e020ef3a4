import { beforeEach, describe, expect, test } from 'vitest';
import { belfryForFile, createUser } from '../support/belfry.js';
import { sendsOn, tally } from '../support/sends.js';
import { broadcastsOn } from './support.js';

const belfry = belfryForFile();
const { topicOf, broadcast, mailTo } = broadcastsOn(belfry);
const { tryToSend } = sendsOn(belfry);
const DAY = 86_400;

const resetOutcome = async () =>
  (await tryToSend('password_reset', (await createUser(belfry, { devices: 0 })).id)).email;
const rejected = async () => (await belfry.outbox({ outcome: 'rejected' })).map(({ at, error }) => `${at} ${error}`);

function mostWithin(seconds: number, mail: { at: string }[]) {
  const times = mail.map(({ at }) => Date.parse(at));
  return Math.max(...times.map((from) => times.filter((time) => time >= from && time < from + seconds * 1000).length));
}

describe('under a quota that the provider enforces, a broadcast', () => {
  // So that the provider and the senders have forgotten the test before.
  beforeEach(() => belfry.advance(DAY + 1));

  test('keeps to 80% of each second, and leaves the rest to a reset', async () => {
    await belfry.local('POST', 'quota', { channel: 'email', per_second: 5 });
    const { topic, ids } = await topicOf(40);
    await broadcast('order_receipt', topic);
    await belfry.advance(3);
    expect(await resetOutcome()).toBe('sent');
    await belfry.advance(7);
    const mail = await mailTo(ids);
    expect(await rejected()).toEqual([]);
    expect(mail).toHaveLength(40);
    expect(mostWithin(1, mail)).toBe(4);
  });

  test('keeps to 80% of each day, leaves the rest to a reset, and goes on the next day', async () => {
    await belfry.local('POST', 'quota', { channel: 'email', per_second: 5, per_day: 20 });
    const { topic, ids } = await topicOf(17);
    await broadcast('order_receipt', topic);
    await belfry.advance(3_600);
    expect(await mailTo(ids)).toHaveLength(16);
    expect(await resetOutcome()).toBe('sent');
    await belfry.advance(DAY);
    const mail = await mailTo(ids);
    expect(await rejected()).toEqual([]);
    expect(mail).toHaveLength(17);
    expect(mostWithin(DAY, mail)).toBe(16);
  });

  test('uses up no retry when it is throttled all the same', async () => {
    await belfry.local('POST', 'quota', { channel: 'email' });
    const { topic, ids } = await topicOf(1);
    await belfry.fault('email', 'throttled', 6);
    await broadcast('order_receipt', topic);
    await belfry.advance(3_600);
    expect(tally((await mailTo(ids)).map(({ outcome }) => outcome))).toEqual({ rejected: 6, accepted: 1 });
  });
});
