import { expect, test } from 'vitest';
import { check } from './checker/index.js';
import type { Evidence } from './evidence.js';
import { BROWSERS } from './evidence.js';
import { FORGED_SUPPORT } from './forged-support.js';
import { simulate } from './world.js';

const { violations, evidence, faults } = await simulate({ seed: 1, notifications: 100 });

test('a small world keeps every promise under faults', () => {
  expect(violations).toEqual([]);
  expect(evidence.records.length).toBeGreaterThanOrEqual(100);
  expect(evidence.log.orders.some(({ answer }) => answer.channels.email?.waiting_for === 'rate_limit')).toBe(true);
  expect(evidence.log.complaints).not.toEqual([]);
  expect(evidence.log.sockets.filter(({ frames }) => frames.length > 0).length).toBeGreaterThan(1);
  expect(Object.keys(faults)).toEqual(
    expect.arrayContaining(['crash_before', 'crash_after', 'lost_reply', 'throttle']),
  );
});

const callOn = ({ outbox }: Evidence, wanted: string) =>
  outbox.find(({ channel, outcome }) => channel === wanted && outcome === 'accepted')!;
const mailed = ({ records }: Evidence) =>
  records.find(({ template, channels }) => template === 'order_receipt' && channels.email?.status === 'sent')!;
const batched = ({ records }: Evidence) => records.find(({ batch_id }) => batch_id)!;
const batchMail = ({ outbox }: Evidence) => outbox.find(({ text }) => /comment-\d/.test(text ?? ''))!;
const fullInbox = ({ inboxes }: Evidence) => [...inboxes.values()].find(({ listed }) => listed.length > 0)!;
const heard = ({ log }: Evidence) => log.sockets.find(({ owed }) => owed)!;
const deployedOver = ({ log, records }: Evidence) => records.find(({ id }) => id === log.deploys[0]!.before[0]!.id)!;

function quoteARetractedComment(forged: Evidence) {
  const { orders, barriers } = forged.log;
  const { event, answer } = orders.find(({ answer }) => answer.batch_id && barriers.has(`retract:${answer.id}`))!;
  barriers.set(`retract:${answer.id}`, [{ asked: 0, confirmed: 0 }]);
  batchMail(forged).text += event;
}

function pushACodeToABrowser({ records, outbox }: Evidence) {
  const { id, to, created_at: at } = records.find(({ template }) => template === 'password_reset')!;
  outbox.push({ channel: 'push', outcome: 'accepted', to: BROWSERS + to, at, notification_id: id });
}

function loseEmail(forged: Evidence) {
  forged.outbox = forged.outbox.filter(({ notification_id }) => notification_id !== mailed(forged).id);
}

const missOneOfTwo = (channel: string) => (forged: Evidence) => {
  const { endpoints } = [...forged.log.people.values()].find(({ endpoints }) =>
    forged.outbox.some(({ to, outcome }) => to === endpoints[channel]![1] && outcome === 'accepted'),
  )!;
  forged.outbox = forged.outbox.filter(({ to }) => to !== endpoints[channel]![1]);
};

const loseEvents = (lost: string) => (forged: Evidence) => {
  forged.events = forged.events.filter(({ type }) => type !== lost);
};

function sendFourAlike(forged: Evidence) {
  const record = mailed(forged);
  const order = forged.log.orders.find(({ answer }) => answer.id === record.id)!;
  const call = forged.outbox.find(({ notification_id }) => notification_id === record.id)!;
  for (const id of ['a', 'b', 'c']) {
    forged.records.push({ ...record, id });
    forged.outbox.push({ ...call, notification_id: id });
    forged.log.orders.push({ ...order, event: id, answer: { ...order.answer, id } });
  }
}

function mailAVisitor({ visitorCalls, log }: Evidence, to: string, at = '2030-01-01T00:00:00Z') {
  const [notification_id] = log.acceptedFor.keys();
  visitorCalls.push({ channel: 'email', outcome: 'accepted', to, at, notification_id });
}

function mailUnderAHold(forged: Evidence) {
  const [name, [hold]] = [...forged.log.barriers].find(([each]) => each.startsWith('hold:visitor'))!;
  mailAVisitor(forged, name.replace('hold:', ''), new Date(hold!.confirmed! + 1).toISOString());
}

function repeatAStep({ log }: Evidence) {
  const { records } = log.keyStories.find(({ steps, cancel }) => steps.length > 0 && !cancel)!;
  records.push({ ...records[0]!, id: 'twin' });
}

function mailAfterACancel({ log, visitorCalls }: Evidence) {
  const { records, sentAfterwards } = log.keyStories.find((story) => story.sentAfterwards.length > 0)!;
  const { id, to } = records.find((record) => !sentAfterwards.includes(record.id))!;
  visitorCalls.push({ channel: 'email', outcome: 'accepted', to, at: '2030-01-01T00:00:00Z', notification_id: id });
}

function refuseFirstCode({ records }: Evidence) {
  const [code] = records.filter(({ template }) => template === 'login_code').sort((a, b) => a.id.localeCompare(b.id));
  const why = { status: 'suppressed', suppression_reason: 'rate_limit', suppression_detail: 'burst' };
  code!.channels.sms = { ...why, retry_at: code!.expires_at };
  code!.attempts = [{ ...why, channel: 'sms', at: code!.created_at, template_version: code!.template_version }];
}

const onMailedMention = (barrier: string) => (forged: Evidence) => {
  // A small world may have mailed none.
  const { id, to, created_at } = forged.records.find(({ template }) => template === 'mention')!;
  const at = new Date(Date.parse(created_at) + 600_000).toISOString();
  const { email } = forged.log.people.get(to)!;
  forged.outbox.push({ channel: 'email', outcome: 'accepted', to: email, at, notification_id: id });
  forged.log.barriers.set(`${barrier}:${id}`, [{ asked: 0, confirmed: 0 }]);
};

test.each<[string, (forged: Evidence) => unknown]>([
  ...FORGED_SUPPORT,
  ['no SMS twice', (forged) => forged.outbox.push(callOn(forged, 'sms'))],
  ['no accepted email lost', loseEmail],
  ['true records', loseEmail],
  ['no endpoint missed', missOneOfTwo('chat')],
  ['no endpoint missed', missOneOfTwo('webhook')],
  ['no endpoint URL shown', (forged) => Object.assign(forged, { table: 'https://crm.example/in-the-clear' })],
  ['one inbox item per event', (forged) => fullInbox(forged).listed.pop()],
  ['no event in two batches or in none', (forged) => Object.assign(batched(forged), { batch_id: undefined })],
  ['no event in two batches or in none', (forged) => Object.assign(batched(forged).channels.email!, { batch_id: 'b' })],
  ['no event in two batches or in none', ({ records }) => records.find(({ batch }) => batch)!.batch!.count++],
  ['no event in two batches or in none', (forged) => Object.assign(batchMail(forged), { text: 'No comments' })],
  ['no event in two batches or in none', quoteARetractedComment],
  ['one action per item', ({ log }) => Object.assign(log.choices[0]!, { answered: 'another' })],
  ['one action per item', loseEvents('action')],
  ['a true unread count', (forged) => fullInbox(forged).count++],
  [
    'no send against a suppression',
    (forged) => forged.log.barriers.set(`hold:${mailed(forged).to}`, [{ asked: 0, confirmed: 0 }]),
  ],
  ['every status event comes', loseEvents('sent')],
  ['every status event comes', loseEvents('read')],
  [
    'no send against a suppression',
    (forged) => {
      for (const person of forged.log.people.values()) person.isPremium = true;
    },
  ],
  ['no limit passed', sendFourAlike],
  ['no limit passed', refuseFirstCode],
  [
    'no limit passed',
    (forged) => {
      const { answer } = forged.log.orders.find((order) => order.answer.id === mailed(forged).id)!;
      answer.channels.email = { status: 'waiting', waiting_for: 'rate_limit', waiting_until: answer.expires_at };
    },
  ],
  ['no mail once read', onMailedMention('touched')],
  ['no send against a suppression', onMailedMention('mute')],
  ['one template version', (forged) => mailed(forged).template_version++],
  ['every channel ended', (forged) => Object.assign(mailed(forged).channels.email!, { status: 'queued' })],
  [
    'every channel ended',
    (forged) => Object.assign(mailed(forged).channels.email!, { status: 'suppressed', suppression_reason: 'expired' }),
  ],
  ['one notification per request', (forged) => forged.records.push({ ...mailed(forged), id: 'twin' })],
  ['only to the accepted address', (forged) => mailAVisitor(forged, 'stranger@visitors.example')],
  ['nothing after an erasure', (forged) => mailAVisitor(forged, [...forged.log.erased.keys()][0]!)],
  ['nothing after an erasure', (forged) => Object.assign(forged, { table: [...forged.log.erased.keys()].join() })],
  ['each occurrence once', ({ log }) => log.schedules[0]!.records.push(...log.schedules[0]!.records)],
  ['each occurrence once', ({ log }) => log.schedules[0]!.records.pop()],
  ['nothing under a hold', mailUnderAHold],
  ['nothing crosses between tenants', (forged) => forged.tenantInboxes[0]!.count++],
  [
    'nothing crosses between tenants',
    (forged) => forged.tenantInboxes[0]!.listed.push({ ...fullInbox(forged).listed[0]!, id: 'stray' }),
  ],
  ['nothing crosses between tenants', (forged) => Object.assign(forged.log.orders[0]!, { tenant: 'another' })],
  [
    'nothing crosses between tenants',
    ({ records }) => Object.assign(records.find(({ template }) => template === 'digest')!, { tenant: 'another' }),
  ],
  ['each message counted once', ({ statistics }) => statistics.login_code![0]!.channels.sms!.sent!++],
  ['each message counted once', ({ statistics }) => statistics.password_reset!.pop()],
  ['each message counted once', ({ statistics }) => Object.assign(statistics.login_code![0]!, { day: '2027-01-09' })],
  ['each message counted once', ({ metrics }) => metrics.SmsAttempted!++],
  ['each message counted once', ({ tenantMail }) => tenantMail.acme!--],
  [
    'no mail after a complaint',
    (forged) => {
      const { email } = forged.log.people.get(mailed(forged).to)!;
      forged.log.barriers.set(`complaint:${email}`, [{ asked: 0, confirmed: 0 }]);
    },
  ],
  ['no mail after a complaint', ({ log }) => log.complaints.push({ id: 'unheard', at: 0 })],
  ['marketing pauses at the limit', ({ log }) => log.barriers.set('pause:marketing', [{ asked: 0 }])],
  [
    'marketing pauses at the limit',
    ({ log }) => log.complaints.push(...[2030, 2031, 2032].map((year) => ({ id: 'late', at: Date.UTC(year) }))),
  ],
  ['only signed callbacks count', ({ log }) => log.missigned.push({ status: 200, isObeyed: false })],
  ['only signed callbacks count', ({ log }) => log.missigned.push({ status: 403, isObeyed: true })],
  ['a socket hears only its own', (forged) => Object.assign(heard(forged), { voidAfter: 0 })],
  ['a socket hears only its own', (forged) => Object.assign(heard(forged), { user: 'another' })],
  ['a socket hears only its own', (forged) => Object.assign(heard(forged), { tenant: 'another' })],
  ['true frames', (forged) => heard(forged).frames.push({ ...heard(forged).frames[0]!, unread: 7 })],
  ['true frames', (forged) => heard(forged).frames.splice(0)],
  ['nothing lost in a deploy', (forged) => Object.assign(deployedOver(forged), { id: 'gone' })],
  ['nothing lost in a deploy', (forged) => Object.assign(deployedOver(forged), { channels: {} })],
  ['nothing lost in a deploy', (forged) => Object.assign(deployedOver(forged), { actor: 'another' })],
  ['nothing sensitive to an unvouched device', pushACodeToABrowser],
  ['no step twice', repeatAStep],
  ['nothing after a cancel that answered in time', mailAfterACancel],
])('the checker reports "%s" on forged evidence', (promise, forge) => {
  const forged = structuredClone(evidence);
  forge(forged);
  expect(check(forged).map((violation) => violation.promise)).toContain(promise);
});

test.each([
  [0, true],
  [1, true],
  [2, false],
])('with one email at the instant of an upgrade’s reading, a reading of %i is right: %s', (read, isRight) => {
  const forged = structuredClone(evidence);
  const { tenant, attempts } = forged.records.find(
    ({ tenant, channels }) => tenant && channels.email?.status === 'sent',
  )!;
  const at = '2027-01-05T00:00:00.000Z';
  for (const attempt of attempts) attempt.at = at;
  forged.log.upgrade = { at: 0, countsFrom: Date.parse(at), tenantMail: { [tenant!]: read } };
  expect(check(forged).every(({ about }) => about !== `emails of ${tenant}`)).toBe(isRight);
});
