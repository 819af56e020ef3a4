import {
  DescribeAccountAttributesCommand,
  DescribeSpendLimitsCommand,
  PinpointSMSVoiceV2Client,
  paginateDescribePhoneNumbers,
  paginateDescribePools,
  paginateDescribeSenderIds,
} from '@aws-sdk/client-pinpoint-sms-voice-v2';
import { REPEATABLE } from '../../providers/aws-clients.js';
import { examine, type Finding, fail, ok, type Verdict, warn } from '../findings.js';

type Sms = PinpointSMSVoiceV2Client;

/** What numbers, pools and sender ids have in common. A sender id has no status and takes no replies. */
interface Origin {
  Status?: string;
  TwoWayEnabled?: boolean;
  TwoWayChannelArn?: string;
}

/** What a new account may spend in a month, in dollars. */
const STARTING_LIMIT = 1;

async function* origins(client: Sms): AsyncGenerator<[Origin, ...names: (string | undefined)[]]> {
  for await (const { PhoneNumbers = [] } of paginateDescribePhoneNumbers({ client }, {})) {
    for (const one of PhoneNumbers) yield [one, one.PhoneNumber, one.PhoneNumberId, one.PhoneNumberArn];
  }
  for await (const { Pools = [] } of paginateDescribePools({ client }, {})) {
    for (const one of Pools) yield [one, one.PoolId, one.PoolArn];
  }
  for await (const { SenderIds = [] } of paginateDescribeSenderIds({ client }, {})) {
    for (const one of SenderIds) yield [{}, one.SenderId, one.SenderIdArn];
  }
}

async function checkOrigin(client: Sms, identity: string, inboundTopic?: string): Promise<Verdict> {
  for await (const [{ Status, TwoWayEnabled, TwoWayChannelArn }, ...names] of origins(client)) {
    if (!names.some((name) => name?.toLowerCase() === identity.toLowerCase())) continue;
    if (Status === undefined) return warn(`${identity} is a sender id, so nobody can reply STOP to it.`);
    if (Status !== 'ACTIVE') return fail(`${identity} is ${Status}, and sends nothing until it is ACTIVE.`);
    if (TwoWayEnabled && TwoWayChannelArn === inboundTopic)
      return ok(`${identity} is active, and Belfry hears its replies`);
    return warn(
      `Belfry does not hear STOP or START sent to ${identity}. Make ${inboundTopic} its two-way destination.`,
    );
  }
  return fail(`${identity} is not a number, pool or sender id of this account and region.`);
}

async function checkTier(client: Sms): Promise<Verdict> {
  const { AccountAttributes } = await client.send(new DescribeAccountAttributesCommand({}));
  return AccountAttributes?.find(({ Name }) => Name === 'ACCOUNT_TIER')?.Value === 'PRODUCTION'
    ? ok('Out of the sandbox')
    : fail('In the sandbox: only verified numbers get texts. Request production access.');
}

async function checkSpendLimit(client: Sms): Promise<Verdict> {
  const { SpendLimits } = await client.send(new DescribeSpendLimitsCommand({}));
  const limit = SpendLimits?.find(({ Name }) => Name === 'TEXT_MESSAGE_MONTHLY_SPEND_LIMIT')?.EnforcedLimit ?? 0;
  return limit > STARTING_LIMIT
    ? ok(`$${limit} a month`)
    : warn(`Texts stop at $${limit} a month. Request an increase.`);
}

export function checkSms(identity: string, inboundTopic?: string): Promise<Finding[]> {
  const client = new PinpointSMSVoiceV2Client(REPEATABLE);
  return Promise.all([
    examine('SMS account', () => checkTier(client)),
    examine('SMS spending limit', () => checkSpendLimit(client)),
    examine('SMS origination', () => checkOrigin(client, identity, inboundTopic)),
  ]);
}
