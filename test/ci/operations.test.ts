import { expect, test } from 'vitest';
import { outageWithBurst, outageWithTrickle, raiseRollout } from '../operations/scenarios.js';
import { accepted, alarm, paging, sendReceipts, sesSays } from '../operations/support.js';
import { belfryForTest } from '../support/belfry.js';

test('SES is down for an hour behind a burst of 1,000 emails, and takes 14 a second afterwards', async () => {
  const belfry = await belfryForTest({ seed: 1 });
  await belfry.local('POST', 'quota', { channel: 'email', per_second: 14 });
  await outageWithBurst(belfry, 1000);
});

test('SES is down for an hour behind a trickle of 1,000 emails', async () => {
  await outageWithTrickle(await belfryForTest({ seed: 1 }), 1000);
});

test('a 20% rollout over 1,000 users lands between 15% and 25%, and raising it moves nobody back', async () => {
  const share = await raiseRollout(await belfryForTest(), 1000);
  expect(share).toBeGreaterThan(0.15);
  expect(share).toBeLessThan(0.25);
});

test('in 1,000 emails, 1 complaint warns, and 4 page and pause marketing', async () => {
  const belfry = await belfryForTest();
  const mails = await accepted(belfry, await sendReceipts(belfry, 1000));
  await sesSays(belfry, 'Complaint', ...mails.slice(0, 1));
  expect(await alarm(belfry, 'ComplaintRateWarning')).toMatchObject({ state: 'ALARM', pages: false });
  expect(await paging(belfry)).toEqual([]);
  await belfry.advance(6 * 86_400);
  await sesSays(belfry, 'Complaint', ...mails.slice(1, 4));
  expect(await paging(belfry)).toEqual(['ComplaintRate', 'MarketingPaused']);
  expect((await alarm(belfry, 'ComplaintRate'))?.value).toBe(0.4);
});
