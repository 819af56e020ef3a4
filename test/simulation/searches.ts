// What support asks of Activity once the world has come to rest.
import type { NotificationRecord, Search } from './evidence.js';

const QUESTIONS: Search['filters'][] = [
  {},
  { status: 'failed' },
  { status: 'unknown' },
  { status: 'bounced' },
  { reason: 'rate_limit' },
  { template: 'login_code' },
  { tenant: 'acme' },
  { tenant: 'trial', reason: 'rate_limit' },
  { tenant: 'trial', template: 'order_receipt', status: 'failed' },
  { channel: 'sms', status: 'suppressed' },
];

/** Paging through all of a large world would take a tenth of its time. */
const MOST_FOUND = 1_000;

export async function searchActivity(list: (path: string, most: number) => Promise<NotificationRecord[]>) {
  const searches: Search[] = [];
  for (const filters of QUESTIONS) {
    const query = Object.entries(filters).map(([name, value]) => `${name}=${value}&`);
    const found = await list(`/v1/notifications?${query.join('')}`, MOST_FOUND);
    const stoppedAt = found.length < MOST_FOUND ? '' : found.at(-1)!.id;
    searches.push({ filters, found: found.map(({ id, to }) => ({ id, to })), stoppedAt });
  }
  return searches;
}
