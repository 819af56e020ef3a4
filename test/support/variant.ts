/** How a test's stack differs from the example app's. It travels to variant-app.ts as CDK context. */
export interface Variant {
  /** Merged into the construct's props; `null` removes one, as in `{ sms: null }`. A `secret` is given as an id. */
  props?: object;
  /** A module whose default export replaces the example spec, from the repo's root. */
  specFile?: string;
  /** Merged into the compiled spec; `null` removes a key. */
  spec?: object;
  twilio?: boolean;
  /** APNs, Expo and Web Push beside FCM. */
  everyPush?: boolean;
  /** A standby SES region, in STANDBY_REGION. */
  standby?: boolean;
  attachments?: boolean;
  /** The roles and rules of senders.ts. */
  senders?: { totalAt?: string };
  /** Calls to the table, the queues and the bus go as in test/simulation/direct-calls.ts. */
  directCalls?: boolean;
  events?: { bus?: boolean; webhooks?: { url: string; types?: string[] }[] };
}

export const STANDBY_REGION = 'us-west-2';

export const variantOptions = (variant: Variant) => ({
  app: 'node test/support/synth-variant.mjs',
  context: { variant },
});
