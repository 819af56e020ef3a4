import type { NotificationRecord, Search } from '../evidence.js';
import type { Findings, Problem } from './case.js';

const is = (wanted: string | undefined, value: string | undefined) => wanted === undefined || wanted === value;

const answers = (record: NotificationRecord, { tenant, template, channel, status, reason }: Search['filters']) =>
  is(tenant, record.tenant) &&
  is(template, record.template) &&
  Object.entries(record.channels).some(
    ([name, state]) => is(channel, name) && is(status, state.status) && is(reason, state.suppression_reason),
  );

/** The records come from each person's own list, which does not use Activity's index. */
export function* activityAgrees({ searches, records, log }: Findings): Iterable<Problem> {
  for (const { filters, found, stoppedAt } of searches) {
    const asked = `Activity for ${JSON.stringify(filters)}`;
    const wanted = new Set(records.filter((record) => answers(record, filters)).map(({ id }) => id));
    const listed = new Set(found.map(({ id }) => id));
    for (const id of wanted) if (id > stoppedAt && !listed.has(id)) yield [id, `is missing from ${asked}`];
    for (const [at, { id, to }] of found.entries()) {
      if (log.erased.has(to) || (log.people.has(to) && !wanted.has(id))) yield [id, `does not belong in ${asked}`];
      if (at > 0 && found[at - 1]!.id <= id) yield [id, `is repeated or out of order in ${asked}`];
    }
  }
}
