import { Duration } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { secretId } from './belfry-function.js';
import { type ChannelProps, ChannelWorker } from './channel-worker.js';
import type { PushProps } from './props.js';

export class PushChannel extends Construct {
  readonly worker: ChannelWorker;

  constructor(scope: Construct, id: string, props: ChannelProps, { secret }: PushProps) {
    super(scope, id);
    // A push is a hint: one that could not go for hours is not worth keeping in a dead-letter queue.
    this.worker = new ChannelWorker(this, 'Default', { ...props, channel: 'push', retention: Duration.hours(6) });
    this.worker.sender.configure({ push: { secretId: secretId(secret) } });
    secret.grantRead(this.worker.sender.lambda);
  }
}
