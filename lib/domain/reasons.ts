import type { Suppression } from './notification.js';

export interface Explanation {
  /** What happened, in plain words. */
  why: string;
  /** What would let the next one through. */
  remedy: string;
}

const WAIT = 'Wait until the time given, then send it again.';
const REVERIFY = 'Send a verification email. Once the user proves the address, call email/verify.';
const CONSENT = 'Ask the user for consent and record it.';

/** By `reason` or `reason/detail`. */
const EXPLANATIONS: Record<string, [why: string, remedy: string]> = {
  legal_hold: ['The user is on legal hold, which stops every channel.', 'Whoever placed the hold can remove it.'],
  cancelled: ['The sender cancelled it, or its user was erased.', 'Send a new one if it is still wanted.'],
  acknowledged: ['The user had already seen it in the app.', 'Nothing is wrong. Resend it if they still need it.'],
  expired: ['It outlived its template’s lifetime before it could go.', 'Send a new one.'],
  self_notification: ['The user did this themselves.', 'Nothing is wrong. Nobody is told of their own action.'],
  'no_address/no_email': ['The user has no email address.', 'Save an address and verify it.'],
  'no_address/unverified': ['The user’s email address is not verified.', REVERIFY],
  'no_address/no_phone': ['The user has no phone number.', 'Save a number and record consent for it.'],
  'no_address/no_device': ['The user has no device registered.', 'Have them open the app and allow notifications.'],
  'no_address/channel_not_configured': ['This deployment has no provider for the channel.', 'Add one to the stack.'],
  'provider_bounce/hard_bounce': ['Mail to this address bounced for good.', REVERIFY],
  'provider_bounce/complaint': ['Someone at this address reported our mail as spam.', REVERIFY],
  'provider_bounce/carrier_block': [
    'The carrier blocks texts to this number.',
    'An operator can remove a mistaken block.',
  ],
  'user_opt_out/stop_keyword': ['This number replied STOP.', 'Only a START from that number lifts it.'],
  'user_opt_out/unsubscribed': [
    'The user switched this category off on this channel.',
    'They can switch it on in their preferences.',
  ],
  'user_opt_out/digest_off': [
    'This goes only in a digest, and the user gets none.',
    'They can switch digests on in their preferences.',
  ],
  'no_consent/missing': ['No consent is on record for this channel, or it was for another number.', CONSENT],
  'no_consent/expired': ['The SMS consent is more than 365 days old.', CONSENT],
  'no_consent/not_written': ['Marketing by SMS needs written consent.', 'Ask for written consent and record it.'],
  'not_allowed/staging': [
    'This is a staging deployment, and the recipient is not on its list.',
    'Add them to the allow-list.',
  ],
  'not_allowed/country': ['The spec allows no SMS to this number’s country.', 'Add the country to the spec.'],
  quiet_hours: ['It fell in the user’s quiet hours.', 'Send it outside them, or have the user change them.'],
  'rate_limit/burst': ['The same message had just been sent, as often as the spec allows.', WAIT],
  'rate_limit/user_hourly': ['The user had had their hour’s share of this category.', WAIT],
  'rate_limit/user_daily': ['The user had had their day’s share of messages.', WAIT],
  'rate_limit/tenant_daily': [
    'The tenant had used up its quota for the day.',
    'Wait for midnight UTC, or raise the quota in the spec.',
  ],
  'rate_limit/sms_window': ['This number got a security SMS less than a minute before.', WAIT],
  'rate_limit/sms_budget': [
    'The day’s SMS budget was spent.',
    'Wait for midnight UTC, or raise the budget in the spec.',
  ],
};

export function explain({ suppression_reason: reason, suppression_detail: detail }: Suppression): Explanation {
  const [why, remedy] = EXPLANATIONS[detail ? `${reason}/${detail}` : reason] ?? [reason, ''];
  return { why, remedy };
}
