import { resolve } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { EventBus } from 'aws-cdk-lib/aws-events';
import { Bucket } from 'aws-cdk-lib/aws-s3';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { Belfry, BelfryStandby } from '../../lib/index.js';
import { HANDLER_BUILD, INGEST_BUILD } from '../../lib/infra/function-code.js';
import { addSenders } from './senders.js';
import { STANDBY_REGION, type Variant } from './variant.js';

function merge(base: any, patch: any): any {
  if (patch === undefined) return base;
  if (typeof patch !== 'object' || Array.isArray(patch) || patch instanceof Construct) return patch;
  const merged = { ...base };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = merge(base?.[key], value);
  }
  return merged;
}

const app = new App();
const variant: Variant = app.node.getContext('variant');
const { default: spec } = await import(resolve(variant.specFile ?? 'belfry.spec.ts'));
for (const build of [HANDLER_BUILD, INGEST_BUILD])
  build.inject = variant.directCalls ? ['./test/simulation/direct-calls.ts'] : undefined;

// The same ids as in bin/app.ts, so that a variant can be deployed over the example.
const stack = new Stack(app, 'Belfry', { env: variant.standby ? { region: 'us-east-1' } : undefined });
const secret = (id: string) => Secret.fromSecretNameV2(stack, id, `belfry/${id.toLowerCase()}`);
const standby = () => new BelfryStandby(new Stack(app, 'Standby', { env: { region: STANDBY_REGION } }), 'Standby');

const props = {
  spec: merge(spec, variant.spec),
  email: {
    from: 'Acme <hello@acme.example>',
    standby: variant.standby ? standby() : undefined,
    attachments: variant.attachments ? Bucket.fromBucketName(stack, 'Attachments', 'acme-attachments') : undefined,
  },
  sms: variant.twilio
    ? { provider: 'twilio', from: '+18005550100', secret: secret('Twilio'), perSecond: 100_000 }
    : { originationIdentity: '+18005550100' },
  push: {
    secret: secret('Firebase'),
    ...(variant.everyPush && {
      apns: { secret: secret('Apns'), bundleId: 'example.acme.app' },
      expo: { secret: secret('Expo') },
      webPush: { secret: secret('Vapid'), subject: 'mailto:ops@acme.example' },
    }),
  },
  chat: {},
  webhook: {},
  events: variant.events && {
    bus: variant.events.bus ? EventBus.fromEventBusName(stack, 'Bus', 'default') : undefined,
    webhooks: variant.events.webhooks?.map((webhook, index) => ({ ...webhook, secret: secret(`Webhook${index}`) })),
  },
};

/** JSON holds no construct, so a variant's props name a secret by its id. */
const given = JSON.parse(JSON.stringify(variant.props ?? {}), (key, value) =>
  key === 'secret' && typeof value === 'string' ? secret(value) : value,
);

const belfry = new Belfry(stack, 'Notifications', merge(props, given));
if (variant.senders) addSenders(belfry, variant.senders);
app.synth();
