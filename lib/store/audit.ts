import { bucketOf, type RecipientKey } from '../domain/ids.js';
import type { Instant } from '../domain/time.js';
import { type Page, type Paging, query, shardsOf } from './query.js';
import type { Slot } from './rows.js';
import type { Table } from './table.js';

const SHARDS = 8;

/** Names users and addresses only by hash, so that an erasure leaves nothing here. */
export interface AuditEntry {
  id: string;
  at: Instant;
  key_id: string;
  key_name: string;
  /** The route's operation id. */
  action: string;
  subject?: RecipientKey;
  details: Record<string, string | number>;
  kept_until: number;
}

export const auditEntryAt = (id: string): Slot<AuditEntry> => ({
  pk: `AUDIT#${bucketOf(id, SHARDS)}`,
  sk: id,
  kind: 'audit',
  handling: (entry) => ({ expires: entry.kept_until }),
});

export async function listAudit(table: Table, { limit, after }: Paging): Promise<Page<AuditEntry>> {
  const pages = await Promise.all(
    shardsOf(SHARDS).map((shard) => {
      const partition = `AUDIT#${shard}`;
      return query<AuditEntry>(
        table,
        { partition },
        { limit, after: after && { pk: partition, sk: String(after.id) } },
      );
    }),
  );
  const merged = pages.flatMap((page) => page.items).sort((a, b) => (a.id < b.id ? 1 : -1));
  const items = merged.slice(0, limit);
  const last = items.at(-1);
  const hasMore = merged.length > limit || pages.some((page) => page.next);
  return { items, next: last && hasMore ? { id: last.id } : undefined };
}
