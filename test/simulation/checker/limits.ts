// A notification is charged when it first becomes sendable. The evidence gives bounds on that time, and a limit
// counts as passed, or as wrongly applied, only if it is so wherever within its bounds each charge fell.
import {
  attemptsOn,
  type Case,
  DAY,
  type Findings,
  groupBy,
  HOUR,
  isDigestItem,
  MINUTE,
  type Problem,
  sendsOf,
} from './case.js';

interface Limit {
  /** Notifications with the same key share an allowance. */
  keyOf(each: Case): string | undefined;
  most(each: Case): number;
  window: number | 'utc_day';
  counts(each: Case, channel: string): boolean;
}

const poolOf = ({ category }: Case) => (category === 'security' ? 'security' : 'standard');
const interrupts = (each: Case, channel: string) => channel !== 'in_app' && !isDigestItem(each, channel);

const LIMITS: Record<string, Limit> = {
  burst: {
    keyOf: ({ to, order }) => order && `${to} ${order.likeness}`,
    most: () => 2,
    window: 10 * MINUTE,
    counts: () => true,
  },
  user_hourly: {
    keyOf: ({ to, category }) => `${to} ${category}`,
    most: ({ category }) => (category === 'marketing' ? 5 : 20),
    window: HOUR,
    counts: interrupts,
  },
  user_daily: { keyOf: (each) => `${each.to} ${poolOf(each)}`, most: () => 50, window: DAY, counts: interrupts },
  tenant_daily: {
    keyOf: (each) => (each.tenant === 'trial' ? poolOf(each) : undefined),
    most: () => 25,
    window: 'utc_day',
    counts: interrupts,
  },
};

interface Charge {
  earliest: number;
  latest: number;
  isCertain: boolean;
}

function chargeOf(each: Case, { counts }: Limit): Charge[] {
  const channels = Object.keys(each.channels).filter((channel) => counts(each, channel));
  const atIngest = channels.map((channel) => each.order?.answer.channels[channel]?.status);
  if (atIngest.includes('queued') || atIngest.includes('delivered')) {
    // An answer to a repeated request shows a later state.
    if (!('duplicate' in each.order!.answer)) return [{ earliest: each.start, latest: each.start, isCertain: true }];
  }
  const sends = sendsOf(each).filter(({ channel }) => channels.includes(channel));
  if (sends.length > 0)
    return [{ earliest: each.start, latest: Math.min(...sends.map(({ at }) => at)), isCertain: true }];
  const wasRefused = channels.every((channel) => each.order?.answer.channels[channel]?.status === 'suppressed');
  if (channels.length === 0 || (wasRefused && !('duplicate' in each.order!.answer))) return [];
  return [
    {
      earliest: each.start,
      latest: Math.max(each.start, ...each.attempts.map(({ at }) => Date.parse(at))),
      isCertain: false,
    },
  ];
}

const windowFrom = ({ window }: Limit, at: number) => (window === 'utc_day' ? at - (at % DAY) + DAY : at + window);
const windowUpTo = ({ window }: Limit, at: number) => (window === 'utc_day' ? at - (at % DAY) : at - window + 1);

const refusalsBy = (each: Case, detail: string) =>
  Object.entries(each.channels)
    .filter(([, state]) => state.suppression_detail === detail)
    .map(([channel]) => Date.parse(attemptsOn(each, channel, 'suppressed').at(-1)?.at ?? ''));

function* judge(name: string, limit: Limit, group: Case[]): Iterable<Problem> {
  const most = limit.most(group[0]!);
  const charges = group.flatMap((each) => chargeOf(each, limit).map((charge) => ({ ...charge, id: each.id })));
  const certain = charges.filter(({ isCertain }) => isCertain);
  for (const { earliest: from, id } of certain) {
    const inside = certain.filter(({ earliest, latest }) => earliest >= from && latest < windowFrom(limit, from));
    if (inside.length > most) yield [id, `opens a window with ${inside.length} sends, where ${name} allows ${most}`];
  }
  for (const each of group) {
    const refusals = refusalsBy(each, name);
    if (refusals.length === 0) continue;
    const at = Math.min(...refusals);
    const before = charges.filter(
      ({ id, earliest, latest }) => id !== each.id && earliest <= at && latest >= windowUpTo(limit, at),
    );
    if (before.length < most) yield [each.id, `was refused for ${name} after only ${before.length} of ${most}`];
  }
}

function* smsWindow(group: Case[]): Iterable<Problem> {
  const calls = group.flatMap((each) => each.calls.filter(({ channel }) => channel === 'sms'));
  for (const call of calls) {
    const isClose = (other: typeof call) => Math.abs(Date.parse(other.at) - Date.parse(call.at)) < MINUTE;
    if (calls.some((other) => other.notification_id !== call.notification_id && isClose(other)))
      yield [call.notification_id!, 'went within 60 s of another security SMS to that number'];
  }
  for (const each of group) {
    for (const at of refusalsBy(each, 'sms_window')) {
      const wasUnderWay = (other: Case) =>
        other !== each &&
        other.start <= at &&
        attemptsOn(other, 'sms').some((attempt) => Date.parse(attempt.at) > at - MINUTE);
      if (!group.some(wasUnderWay)) yield [each.id, 'was refused for sms_window with no other SMS under way'];
    }
  }
}

export function* noLimitPassed({ cases }: Findings): Iterable<Problem> {
  for (const [name, limit] of Object.entries(LIMITS))
    for (const group of groupBy(cases, limit.keyOf).values()) yield* judge(name, limit, group);
  const byNumber = groupBy(cases, (each) =>
    each.category === 'security' && each.channels.sms ? each.person.phone : undefined,
  );
  for (const group of byNumber.values()) yield* smsWindow(group);
  for (const each of cases) {
    for (const { suppression_reason, suppression_detail = '', retry_at } of Object.values(each.channels)) {
      if (suppression_reason !== 'rate_limit') continue;
      if (!retry_at) yield [each.id, 'was limited with no retry_at'];
      if (suppression_detail !== 'sms_window' && !LIMITS[suppression_detail]?.keyOf(each))
        yield [each.id, `was refused for ${suppression_detail}, which it cannot have reached`];
    }
  }
}
