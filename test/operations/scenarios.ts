// Each runs small in the quick suite and at full size in test/ci.
import { expect } from 'vitest';
import type { LocalClient } from '../../lib/local/client.js';
import { createUser } from '../support/belfry.js';
import {
  accepted,
  endOutage,
  paging,
  people,
  read,
  rollOut,
  send,
  sendBatch,
  sendReceipts,
  startOutage,
  status,
} from './support.js';

const idsOf = (notifications: { id: string }[]) => notifications.map(({ id }) => id).sort();

async function expectEachSentOnce(belfry: LocalClient, notifications: { id: string }[]) {
  const mails = await accepted(belfry, notifications);
  expect(mails.map((mail) => mail.notification_id).sort()).toEqual(idsOf(notifications));
  expect((await status(belfry)).pauses).toEqual([]);
  return mails;
}

/** SES is down for an hour with `count` emails behind it, a tenth of them marketing that was queued first. */
export async function outageWithBurst(belfry: LocalClient, count: number) {
  const readers = [];
  for (let made = 0; made < count / 10; made++)
    readers.push(await createUser(belfry, { phone: null, devices: 0, marketing: true }));
  await startOutage(belfry);
  const news = await sendBatch(
    belfry,
    readers.map(({ id }) => ({ template: 'product_news', to: id, data: { headline: 'News' } })),
  );
  const receipts = await sendReceipts(belfry, count - news.length);
  const stale = await send(belfry, 'password_reset', people(1)[0]);

  await belfry.advance(1800);
  expect(await paging(belfry)).toEqual(['ChannelPaused']);
  expect((await status(belfry)).pauses).toMatchObject([{ target: 'channel:email', automatic: true }]);
  const fresh = await send(belfry, 'password_reset', people(1)[0]);
  const callsSoFar = (await belfry.outbox()).length;
  await belfry.advance(1800);
  expect((await belfry.outbox()).length - callsSoFar, 'one probe a minute').toBe(30);

  await endOutage(belfry);
  await belfry.advance(600);
  const [probe, ...mails] = await expectEachSentOnce(belfry, [...news, ...receipts, fresh]);
  const isNews = mails.map(({ subject }) => subject === 'News');
  expect(isNews.indexOf(true), `urgent mail first, after the probe to ${probe?.to}`).toBeGreaterThan(
    isNews.lastIndexOf(false),
  );
  expect((await read(belfry, stale.id)).channels.email).toMatchObject({ suppression_reason: 'expired' });
  await belfry.advance(900);
  expect(await paging(belfry)).toEqual([]);
}

/** The same hour, with the emails arriving evenly through it. Returns them. */
export async function outageWithTrickle(belfry: LocalClient, count: number) {
  await startOutage(belfry);
  const receipts = [];
  for (let sent = 0; sent < count; sent++) {
    receipts.push(...(await sendReceipts(belfry, 1)));
    await belfry.advance(3600 / count);
  }
  expect(await paging(belfry)).toContain('ChannelPaused');
  await endOutage(belfry);
  await belfry.advance(600);
  await expectEachSentOnce(belfry, receipts);
  return receipts;
}

/** Returns the share of `count` users who got version 2 at 20%. */
export async function raiseRollout(belfry: LocalClient, count: number) {
  const users = people(count);
  const onSecondAt = async (percent: number) => {
    await rollOut(belfry, 'order_receipt', 2, percent);
    const sent = await sendReceipts(belfry, users);
    return sent.filter((each) => each.template_version === 2);
  };
  const [first, raised] = [await onSecondAt(20), await onSecondAt(50)];
  expect(raised.map(({ to }) => to)).toEqual(expect.arrayContaining(first.map(({ to }) => to)));
  expect(raised.length).toBeGreaterThan(first.length);
  const mails = await accepted(belfry, first);
  expect(mails.filter(({ subject }) => subject?.startsWith('Thank you'))).toHaveLength(first.length);
  return first.length / count;
}
