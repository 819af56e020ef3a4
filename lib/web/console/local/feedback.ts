// Plays the provider's part, with payloads in the provider's own shape.

import type { OutboxItem } from '../../../local/providers/outbox.js';
import { api } from '../api.js';
import { now } from '../session.js';
import { actionButton } from '../ui/action.js';

type Report = [source: string, message: object];

function emailReports({ to, provider_message_id: messageId }: OutboxItem): Record<string, Report> {
  const timestamp = now();
  const recipients = [{ emailAddress: to }];
  const event = (eventType: string, detail?: object): Report => [
    'ses',
    { eventType, mail: { messageId, timestamp }, [eventType.toLowerCase()]: { timestamp, ...detail } },
  ];
  return {
    Deliver: event('Delivery'),
    Open: event('Open'),
    Click: event('Click'),
    Bounce: event('Bounce', { bounceType: 'Permanent', bouncedRecipients: recipients }),
    'Report as spam': event('Complaint', { complainedRecipients: recipients }),
  };
}

function smsReports({ to, provider_message_id: messageId }: OutboxItem): Record<string, Report> {
  const event = (eventType: string): Report => [
    'sms',
    { eventType, messageId, destinationPhoneNumber: to, eventTimestamp: Date.parse(now()) },
  ];
  const reply = (messageBody: string): Report => ['sms_inbound', { originationNumber: to, messageBody }];
  return {
    Deliver: event('TEXT_DELIVERED'),
    'Carrier block': event('TEXT_CARRIER_BLOCKED'),
    'Reply STOP': reply('STOP'),
    'Reply START': reply('START'),
  };
}

export function feedbackButtons(item: OutboxItem): unknown[] {
  if (item.outcome === 'rejected') return [];
  const reports = item.provider === 'ses' ? emailReports(item) : item.provider === 'aws-sms' ? smsReports(item) : {};
  return Object.entries(reports).map(([label, [source, message]]) =>
    actionButton({
      label,
      run: () =>
        api()
          .request('POST', '/_local/feedback', { source, message })
          .then(() => 'The provider has reported it.'),
    }),
  );
}
