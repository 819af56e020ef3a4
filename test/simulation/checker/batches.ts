import { attemptsOn, type Case, callsOn, type Findings, groupBy, MINUTE, type Problem, surelyStood } from './case.js';

function* placeOf(event: Case, { byId, log }: Findings): Iterable<Problem> {
  const { id, batch_id, channels } = event;
  const named = new Set([batch_id, ...Object.values(channels).map((state) => state.batch_id)].filter(Boolean));
  const answers = log.orders.flatMap(({ answer }) => (answer.id === id && answer.batch_id) || []);
  if (new Set([...named, ...answers]).size > 1) yield [id, 'is in two batches'];
  if (event.calls.length > 0) yield [id, 'was sent by itself'];
  const wasRetracted = log.barriers.has(`retract:${id}`);
  if (wasRetracted && batch_id) yield [id, 'was retracted, and is still in its batch'];
  const wasRefused = Object.values(channels).every(({ status }) => status === 'suppressed');
  if (wasRetracted || (wasRefused && !batch_id)) return;
  const batch = byId.get(batch_id ?? '');
  if (!batch?.batch) yield [id, 'is in no batch'];
  else if (batch.to !== event.to || batch.tenant !== event.tenant) yield [id, 'is in another’s batch'];
}

/** A batch's counts are kept apart from its events' records, so an event that is counted twice or never shows here. */
function* countsOf(each: Case, events: Case[], { inboxes, log }: Findings): Iterable<Problem> {
  const { id, batch } = each;
  const truth = [events.length, new Set(events.map(({ actor }) => actor)).size].join();
  const { listed, archived } = inboxes.get(each.to)!;
  const item = [...listed, ...archived].find((other) => other.id === id);
  for (const counts of item ? [batch, item.batch] : [batch]) {
    const said = [counts?.count, counts?.actor_count].join();
    if (said !== truth) yield [id, `counts ${said} events and actors, and has ${truth}`];
  }
  for (const call of callsOn(each, 'email')) {
    const at = Date.parse(call.at);
    if (at < each.start + 5 * MINUTE) yield [id, 'was mailed before its window closed'];
    // The mail says what was in the batch then. A retracted event's record no longer names its batch.
    const quoted: string[] = call.text?.match(/comment-\d+/g) ?? [];
    if (quoted.length === 0) yield [id, 'was mailed with nothing in it'];
    for (const event of quoted) {
      const { answer } = log.orders.find((order) => order.event === event)!;
      if (surelyStood(log, `retract:${answer.id}`, at)) yield [id, `was mailed with ${event}, which was retracted`];
    }
    const landed = Date.parse(attemptsOn(each, 'in_app', 'delivered')[0]?.at ?? '');
    const touches = log.barriers.get(`touched:${id}`) ?? [];
    if (touches.some(({ asked, confirmed = Infinity }) => asked > landed && confirmed < at))
      yield [id, 'was mailed after it was read'];
  }
  for (const event of events)
    if (event.start >= each.start + 5 * MINUTE) yield [event.id, 'joined a batch whose window had closed'];
}

export function* oneBatchPerEvent(findings: Findings): Iterable<Problem> {
  const comments = findings.cases.filter(({ template }) => template === 'task_comment');
  const members = groupBy(comments, ({ batch_id }) => batch_id);
  for (const each of comments)
    yield* each.batch ? countsOf(each, members.get(each.id) ?? [], findings) : placeOf(each, findings);
}
