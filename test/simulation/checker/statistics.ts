import type { NotificationRecord } from '../evidence.js';
import type { Findings, Problem } from './case.js';

type Ledger = Map<string, number>;

const add = (ledger: Ledger, name: string, count = 1) => ledger.set(name, (ledger.get(name) ?? 0) + count);

/** The figures of the manual that one message is in. */
function figuresOf({ channels, attempts }: NotificationRecord, channel: string): string[] {
  const { status } = channels[channel]!;
  const own = attempts.filter((attempt) => attempt.channel === channel);
  const isTakenBack = (id?: string) =>
    id && own.some((each) => each.status === 'failed' && each.provider_message_id === id);
  const taken = own.filter((each) => each.status === 'sent');
  if (status === 'sent' && taken.length > 0 && taken.every((each) => isTakenBack(each.provider_message_id)))
    return ['total', 'failed'];
  if (status === 'failed' || status === 'unknown') return ['total', status];
  if (status === 'bounced' && channel === 'sms') return ['total', 'sent', status];
  return /^(sent|delivered|bounced)$/.test(status) ? [...new Set(['total', 'sent', 'succeeded', status])] : [];
}

function countRecords(records: NotificationRecord[], firstDay: string): Ledger {
  const ledger: Ledger = new Map();
  for (const record of records) {
    const { template, template_version, tenant, attempts, created_at } = record;
    const calls = attempts.filter(({ status }) => status !== 'suppressed');
    const rowOf = (at = created_at) => `${template} v${template_version} ${at.slice(0, 10)}`;
    const isCompared = (at = created_at) => at >= firstDay;
    if (record.confirmed && isCompared(calls[0]?.at)) add(ledger, `${rowOf(calls[0]?.at)} confirmed`);
    for (const channel of Object.keys(record.channels).filter((name) => name !== 'in_app')) {
      const figures = figuresOf(record, channel);
      const firstCall = calls.find((call) => call.channel === channel);
      if (figures.length === 0 || !isCompared(firstCall?.at)) continue;
      const row = rowOf(firstCall?.at);
      if (record.channels[channel]!.complained_at) add(ledger, `${row} ${channel} complained`);
      for (const figure of figures) add(ledger, `${row} ${channel} ${figure}`);
      const title = channel[0]!.toUpperCase() + channel.slice(1);
      if (figures.includes('sent')) add(ledger, `${title}Sent`);
      if (!figures.includes('succeeded')) add(ledger, `${title}Failed`);
      if (channel === 'sms') add(ledger, 'SmsAttempted');
      if (channel === 'email' && tenant) add(ledger, `emails of ${tenant}`);
    }
  }
  return ledger;
}

function countShown({ statistics, metrics, tenantMail, log }: Findings, firstDay: string): Ledger {
  const ledger: Ledger = new Map();
  for (const [template, rows] of Object.entries(statistics)) {
    for (const { day, version, channels, email, confirmed } of rows.filter((row) => row.day >= firstDay)) {
      const row = `${template} v${version} ${day}`;
      add(ledger, `${row} confirmed`, confirmed);
      add(ledger, `${row} email complained`, email.complained);
      for (const [channel, figures] of Object.entries(channels))
        for (const [figure, count] of Object.entries(figures)) add(ledger, `${row} ${channel} ${figure}`, count);
    }
  }
  for (const [name, sum] of Object.entries(metrics))
    if (/^(Email|Sms|Push|Chat|Webhook)(Sent|Failed|Attempted)$/.test(name)) add(ledger, name, sum);
  for (const [tenant, sent] of Object.entries(tenantMail))
    add(ledger, `emails of ${tenant}`, sent - (log.upgrade?.tenantMail[tenant] ?? 0));
  return ledger;
}

export function* eachMessageCountedOnce(findings: Findings): Iterable<Problem> {
  const records = [...findings.records, ...findings.otherRecords];
  const countsFrom = new Date(findings.log.upgrade?.countsFrom ?? 0).toISOString();
  const firstDay = countsFrom.slice(0, 10);
  // An email of the very instant at which the tenants' counts were read may be in that reading or not.
  const tied = records.filter(({ attempts }) =>
    attempts.some(({ channel, at }) => channel === 'email' && at === countsFrom),
  );
  const [own, shown] = [countRecords(records, firstDay), countShown(findings, firstDay)];
  // An erased visitor's receipts stay counted, and their records are gone.
  const kept = new Set(records.map(({ id }) => id));
  const erased = new Set(findings.visitorCalls.map((call) => call.notification_id!).filter((id) => !kept.has(id)));
  for (const name of new Set([...own.keys(), ...shown.keys()])) {
    const [truth, count] = [own.get(name) ?? 0, shown.get(name) ?? 0];
    const least = truth - tied.filter(({ tenant }) => name === `emails of ${tenant}`).length;
    const most = truth + (/^(Email|order_receipt .* email )/.test(name) ? erased.size : 0);
    if (count < least || count > most) yield [name, `is ${count}, and the records make it ${truth}`];
  }
}
