import { randomUUID } from 'node:crypto';
import type { Core } from '../core.js';
import type { Stack } from '../stack/stack.js';
import { iso } from '../time/units.js';
import type { Queue } from './queue.js';
import type { Sqs } from './sqs.js';

interface SubscriptionProps {
  Protocol: string;
  TopicArn: string;
  Endpoint: string;
  RawMessageDelivery?: boolean;
}

/** Topics as providers publish to them. A topic may be in another stack: only its subscriptions matter. */
export class Sns {
  subscriptions: { topicArn: string; queue: Queue; raw: boolean }[] = [];

  constructor(
    private readonly core: Core,
    private readonly sqs: Sqs,
  ) {}

  deploy(stack: Stack): void {
    this.subscriptions = stack
      .ofType<SubscriptionProps>('AWS::SNS::Subscription')
      .filter(({ props }) => props.Protocol === 'sqs')
      .map(({ props }) => ({
        topicArn: props.TopicArn,
        queue: this.sqs.withArn(props.Endpoint),
        raw: Boolean(props.RawMessageDelivery),
      }));
  }

  publish(TopicArn: string, Message: string): void {
    this.core.usage.count('sns', 'Publish');
    const envelope = {
      Type: 'Notification',
      MessageId: randomUUID(),
      TopicArn,
      Message,
      Timestamp: iso(this.core.now()),
    };
    for (const { topicArn, queue, raw } of this.subscriptions) {
      if (topicArn !== TopicArn) continue;
      this.core.usage.count('sqs', 'SendMessage');
      queue.send(raw ? Message : JSON.stringify(envelope));
    }
  }
}
