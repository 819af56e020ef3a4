import { expect } from 'vitest';
import type { LocalClient } from '../../lib/local/client.js';
import type { OutboxItem } from '../../lib/testing/index.js';
import { ok, type Variant } from '../support/belfry.js';
import { requestFor, sendsOn } from '../support/sends.js';

export const NEXT: Variant = { specFile: 'test/operations/next-spec.ts' };

let serial = 0;

export const people = (count: number) =>
  Array.from({ length: count }, () => {
    const id = `person-${++serial}`;
    return { id, email: `${id}@example.com`, email_verified: true };
  });

export const send = (belfry: LocalClient, ...request: Parameters<typeof requestFor>) =>
  sendsOn(belfry).send(...request);

export const read = (belfry: LocalClient, id: string) => sendsOn(belfry).read(id);

export const status = (belfry: LocalClient) => ok(belfry, 'GET', '/v1/status');

export async function sendBatch(belfry: LocalClient, notifications: object[]): Promise<any[]> {
  const { results } = await ok(belfry, 'POST', '/v1/notifications/batch', { notifications });
  expect(results.filter((result: any) => result.error)).toEqual([]);
  await belfry.settle();
  return results;
}

/** One order receipt each: to these users, or to this many new ones. */
export const sendReceipts = (belfry: LocalClient, to: number | unknown[]) =>
  sendBatch(
    belfry,
    (typeof to === 'number' ? people(to) : to).map((each) => requestFor('order_receipt', each)),
  );

/** One text each, to this many new numbers. */
export const sendCodes = (belfry: LocalClient, count: number) =>
  sendBatch(
    belfry,
    Array.from({ length: count }, () => ({
      template: 'verify_phone',
      to: { phone: `+1212${3_000_000 + ++serial}`, consent: { source: 'code_request' } },
      data: { code: '123456' },
    })),
  );

export const rollOut = (belfry: LocalClient, template: string, version: number, percent: number) =>
  ok(belfry, 'PUT', `/v1/templates/${template}/rollout`, { version, percent });

/** The calls that a provider accepted for these notifications, oldest first. */
export async function accepted(
  belfry: LocalClient,
  notifications: { id: string }[],
  channel: OutboxItem['channel'] = 'email',
) {
  const ids = new Set(notifications.map(({ id }) => id));
  return (await belfry.outbox({ channel, outcome: 'accepted' })).filter((item) => ids.has(item.notification_id ?? ''));
}

export const alarm = async (belfry: LocalClient, name: string) =>
  (await belfry.alarms()).find((each) => each.name === name);

/** The alarms that are paging someone now. */
export const paging = async (belfry: LocalClient) =>
  (await belfry.alarms())
    .filter(({ state, pages }) => state === 'ALARM' && pages)
    .map(({ name }) => name)
    .sort();

type SesEvent = 'Delivery' | 'Open' | 'Click' | 'Bounce' | 'Complaint';

export async function sesSays(belfry: LocalClient, eventType: SesEvent, ...mails: OutboxItem[]) {
  const timestamp = (await belfry.now()).toISOString();
  for (const { to, provider_message_id: messageId } of mails) {
    const recipients = [{ emailAddress: to }];
    const detail = {
      timestamp,
      bounceType: 'Permanent',
      bouncedRecipients: recipients,
      complainedRecipients: recipients,
    };
    await belfry.feedback('ses', { eventType, mail: { messageId, timestamp }, [eventType.toLowerCase()]: detail });
  }
}

export async function carrierSays(belfry: LocalClient, eventType: string, ...texts: OutboxItem[]) {
  const eventTimestamp = (await belfry.now()).getTime();
  for (const { to, provider_message_id: messageId } of texts) {
    await belfry.feedback('sms', { eventType, eventTimestamp, isFinal: true, destinationPhoneNumber: to, messageId });
  }
}

export const startOutage = (belfry: LocalClient) => belfry.fault('email', 'transient', 1_000_000);
export const endOutage = (belfry: LocalClient) => belfry.fault('email', 'transient', 0);
