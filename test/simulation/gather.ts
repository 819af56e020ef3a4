import type { Driver } from './driver.js';
import type { Evidence } from './evidence.js';

async function listAll(driver: Driver, path: string, as?: string) {
  const items = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await driver.call('GET', `${path}limit=100${cursor && `&cursor=${cursor}`}`, undefined, { as });
    items.push(...page.items);
    cursor = page.next_cursor && encodeURIComponent(page.next_cursor);
  }
  return items;
}

/** Reads the records through the API, as anyone with a key could. */
export async function gather(driver: Driver): Promise<Evidence> {
  const { runtime, log } = driver;
  const evidence: Evidence = {
    log,
    outbox: runtime.cloud.outbox.items,
    records: [],
    inboxes: new Map(),
    leftovers: {},
  };
  for (const id of log.people.keys()) {
    evidence.records.push(...(await listAll(driver, `/v1/users/${id}/notifications?`)));
    evidence.inboxes.set(id, {
      listed: await listAll(driver, '/v1/me/inbox?', id),
      archived: await listAll(driver, '/v1/me/inbox?archived=true&', id),
      unread: await listAll(driver, '/v1/me/inbox?unread=true&', id),
      count: (await driver.call('GET', '/v1/me/inbox/count', undefined, { as: id })).unread,
    });
  }
  for (const queue of runtime.cloud.sqs.queues) {
    const { length } = Object.values(queue.contents()).flat();
    if (length > 0) evidence.leftovers[queue.name] = length;
  }
  return evidence;
}
