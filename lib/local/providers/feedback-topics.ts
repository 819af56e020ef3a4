import type { Sns } from '../aws/sns.js';
import type { Stack } from '../stack/stack.js';
import type { OutboxItem } from './outbox.js';

export const FEEDBACK_SOURCES = ['ses', 'sms', 'sms_inbound'] as const;
export type FeedbackSource = (typeof FEEDBACK_SOURCES)[number];

const OUTPUTS: Record<FeedbackSource, string> = {
  ses: 'EmailFeedbackTopicArn',
  sms: 'SmsFeedbackTopicArn',
  sms_inbound: 'SmsInboundTopicArn',
};

/** A receipt that names a message in the outbox gets the tag or context that the provider would have echoed. */
export function withEcho(message: unknown, outbox: OutboxItem[]): unknown {
  type Payload = {
    eventType?: string;
    messageId?: string;
    context?: object;
    mail?: { messageId?: string; tags?: object };
  };
  const payload = message as Payload;
  const id = payload.eventType && (payload.mail?.messageId ?? payload.messageId);
  const notification_id = id && outbox.findLast((item) => item.provider_message_id === id)?.notification_id;
  if (!notification_id) return message;
  if (!payload.mail) return { ...payload, context: { notification_id, ...payload.context } };
  return { ...payload, mail: { ...payload.mail, tags: { notification_id: [notification_id], ...payload.mail.tags } } };
}

/** Publishes a provider's payload, and says whether the stack has a topic for it. `region` is a standby's. */
export type PublishFeedback = (source: FeedbackSource, message: unknown, region?: string) => boolean;

export function feedbackPublisher(stack: Stack, sns: Sns): PublishFeedback {
  return (source, message, region = stack.place.region) => {
    const topicArn =
      region === stack.place.region
        ? stack.outputs[OUTPUTS[source]]
        : sns.subscriptions.find((subscription) => subscription.topicArn.includes(`:${region}:`))?.topicArn;
    if (topicArn) sns.publish(topicArn, typeof message === 'string' ? message : JSON.stringify(message));
    return topicArn !== undefined;
  };
}
