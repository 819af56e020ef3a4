// A list of items, newest first, as each change leaves it. Applying a change twice does no harm.
import type { InboxItem, LiveMessage } from './types.js';

export type Change = { type: 'item'; item: InboxItem } | { type: Exclude<LiveMessage['type'], 'item'>; ids: string[] };

/** Ids sort by time. Where both lists have an item, the second's is kept. */
export const merged = (items: InboxItem[], fresher: InboxItem[]): InboxItem[] =>
  [...new Map([...items, ...fresher].map((item) => [item.id, item])).values()].sort((a, b) => (a.id < b.id ? 1 : -1));

export const oldestId = (items: InboxItem[]): string => items.at(-1)?.id ?? '';

export function applied(items: InboxItem[], change: Change, hasMore: boolean): InboxItem[] {
  if (change.type === 'item') {
    const belongsToLaterPage = hasMore && change.item.id < oldestId(items);
    return belongsToLaterPage ? items : merged(items, [change.item]);
  }
  const { type, ids } = change;
  if (type === 'removed') return items.filter(({ id }) => !ids.includes(id));
  return items.map((item) =>
    type === 'read_all' || ids.includes(item.id) ? { ...item, is_read: type !== 'unread' } : item,
  );
}
