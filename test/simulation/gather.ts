import { minuteOf } from '../../lib/local/observe/metrics.js';
import { everyPage } from '../support/paging.js';
import { storedRows } from '../support/rows.js';
import type { Driver } from './driver.js';
import type { EventRecord, Evidence } from './evidence.js';
import { TENANTS } from './people.js';
import { gatherResendStories } from './resends.js';
import { searchActivity } from './searches.js';
import { gatherKeyStories } from './trials.js';
import { isVisitor } from './visitors.js';

type Token = { as?: string; tenant?: string };

const listAll = (driver: Driver, path: string, token?: Token, most?: number) =>
  everyPage((cursor) => driver.call('GET', `${path}limit=100${cursor}`, undefined, token), undefined, most);

const inboxOf = async (driver: Driver, token: Token) => ({
  listed: await listAll(driver, '/v1/me/inbox?', token),
  archived: await listAll(driver, '/v1/me/inbox?archived=true&', token),
  unread: await listAll(driver, '/v1/me/inbox?unread=true&', token),
  count: (await driver.call('GET', '/v1/me/inbox/count', undefined, token)).unread,
});

export async function readTenantMail(driver: Driver) {
  const sent: Record<string, number> = {};
  for (const tenant of TENANTS) {
    // A tenant is shown only once it has a record.
    await driver.call('PUT', `/v1/tenants/${tenant}`, {});
    sent[tenant] = (await driver.call('GET', `/v1/tenants/${tenant}`)).recent_email.sent;
  }
  return sent;
}

async function gatherCounts(driver: Driver, evidence: Evidence) {
  const known = new Set(evidence.records.map(({ id }) => id));
  for (const { sk } of [...driver.runtime.cloud.dynamodb.belfryTable.rows.items.values()]) {
    const id = /^N#(.+)/.exec(sk!.S!)?.[1];
    if (id && !known.has(id)) evidence.otherRecords.push(await driver.call('GET', `/v1/notifications/${id}`));
  }
  for (const { name } of await listAll(driver, '/v1/templates?'))
    evidence.statistics[name] = (await driver.call('GET', `/v1/templates/${name}/stats`)).daily;
  const { metrics, scheduler } = driver.runtime.cloud.core;
  const [first, last] = [driver.log.upgrade?.countsFrom ?? scheduler.startedAt, driver.now].map(minuteOf);
  for (const metric of metrics.items()) evidence.metrics[metric.name] = metrics.over(metric, first!, last!)?.Sum ?? 0;
  evidence.tenantMail = await readTenantMail(driver);
}

/** Reads the records through the API, as anyone with a key could. */
export async function gather(driver: Driver): Promise<Evidence> {
  const { runtime, log } = driver;
  const calls = runtime.cloud.outbox.items;
  const evidence: Evidence = {
    log,
    outbox: calls.filter(({ to }) => !isVisitor(to)),
    visitorCalls: calls.filter(({ to }) => isVisitor(to)),
    table: JSON.stringify(await storedRows(runtime)),
    records: [],
    searches: await searchActivity((path, most) => listAll(driver, path, undefined, most)),
    inboxes: new Map(),
    tenantInboxes: [],
    events: runtime.cloud.events.flatMap((item) => (item.target === 'eventbridge' ? [item.detail as EventRecord] : [])),
    otherRecords: [],
    statistics: {},
    metrics: {},
    tenantMail: {},
    leftovers: {},
  };
  await gatherResendStories(driver, (path) => listAll(driver, path));
  for (const id of log.people.keys()) {
    evidence.records.push(...(await listAll(driver, `/v1/users/${id}/notifications?`)));
    // These come first, since the last release's items take their tenant when a tenant's token is first used.
    for (const tenant of TENANTS)
      evidence.tenantInboxes.push({ user: id, tenant, ...(await inboxOf(driver, { as: id, tenant })) });
    evidence.inboxes.set(id, await inboxOf(driver, { as: id }));
  }
  await gatherKeyStories(driver, (path) => listAll(driver, path));
  await gatherCounts(driver, evidence);
  for (const queue of runtime.cloud.sqs.queues) {
    const { length } = Object.values(queue.contents()).flat();
    if (length > 0) evidence.leftovers[queue.name] = length;
  }
  return evidence;
}
