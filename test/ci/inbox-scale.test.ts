import { expect, it } from 'vitest';
import { capacityOf, fill, HOUR, like, recordsOf, subscriber } from '../inbox/support.js';
import { belfryForTest } from '../support/belfry.js';

it('costs no more table capacity with 10,000 items than with 100', async () => {
  const belfry = await belfryForTest();
  const [small, large] = [await capacityOf(belfry, 100), await capacityOf(belfry, 10_000)];
  console.table({ '100 items': small, '10,000 items': large });
  for (const [request, units] of Object.entries(small)) {
    expect(units, request).toBeGreaterThan(0);
    expect(large[request], request).toBeLessThanOrEqual(units);
  }
});

it('makes one short email of 5,000 items', async () => {
  const belfry = await belfryForTest();
  const user = await subscriber(belfry);
  await fill(belfry, user.id, 5_000, (n) => like(user.id, { data: { article_id: n % 50 } }));
  await belfry.advance(5 * HOUR);

  const mail = await user.mail();
  expect(mail).toMatchObject([{ subject: '5,000 new notifications on Acme' }]);
  expect(mail[0]!.text).toContain('And 4,000 more');
  expect(mail[0]!.text!.length).toBeLessThan(2_000);
  const records = await recordsOf(belfry, user.id);
  expect(records.filter(({ channels }) => channels.email.digest_id === mail[0]!.notification_id)).toHaveLength(5_000);
});
