// A daily quota is split into fixed allotments, so that it is exact without being one hot key.
import { shortHash } from '../domain/ids.js';
import { DAY, dayOf } from '../domain/time.js';
import { shardsOf } from './query.js';
import { epochSeconds, FORMAT_VERSION, type Slot } from './rows.js';
import type { Unit } from './unit.js';

const SMALLEST_ALLOTMENT = 500;
const MAX_ALLOTMENTS = 256;
const MAX_REMEMBERED = 1_000;

/** Use only grows, so what this process last read is a lower bound, and an empty allotment stays empty. */
const known = new Map<string, { used: number[]; stale: boolean }>();
const debitsByUnit = new WeakMap<Unit, Map<string, number>>();

export class DailyQuota {
  private readonly id: string;
  private readonly allotments: number[];

  constructor(
    private readonly unit: Unit,
    name: string,
    limit: number,
  ) {
    this.id = `${shortHash(name)}#${dayOf(unit.now)}`;
    const count = Math.min(MAX_ALLOTMENTS, Math.max(1, Math.floor(limit / SMALLEST_ALLOTMENT)));
    this.allotments = shardsOf(count).map((shard) => Math.floor((limit + shard) / count));
  }

  /** A guess that `debit` will put to the test. A preview commits nothing, so it asks for a `fresh` one. */
  async isSpent(fresh: boolean): Promise<boolean> {
    if (fresh || known.get(this.id)?.stale) await this.refresh();
    return this.open().length === 0;
  }

  debit(): void {
    const open = this.open();
    const shard = open[Math.floor(Math.random() * open.length)] ?? 0;
    const { pk, sk, kind } = this.slot(shard);
    const count = this.debited(shard) + 1;
    debitsByUnit.set(this.unit, (debitsByUnit.get(this.unit) ?? new Map()).set(pk, count));
    const Update = {
      TableName: this.unit.table.name,
      Key: { pk, sk },
      UpdateExpression: 'ADD used :count SET kind = :kind, v = :v, #ttl = :ttl',
      ConditionExpression: 'attribute_not_exists(used) OR used <= :room',
      ExpressionAttributeNames: { '#ttl': 'ttl' },
      ExpressionAttributeValues: {
        ':count': count,
        ':room': (this.allotments[shard] ?? 0) - count,
        ':kind': kind,
        ':v': FORMAT_VERSION,
        ':ttl': epochSeconds(this.unit.now) + 2 * DAY,
      },
    };
    this.unit.include(
      { pk, sk },
      { operation: { Update }, onRefused: () => known.set(this.id, { used: [], stale: true }) },
    );
  }

  private slot(shard: number): Slot<{ used: number }> {
    return { pk: `QUOTA#${this.id}#${shard}`, sk: 'QUOTA', kind: 'quota' };
  }

  private debited(shard: number): number {
    return debitsByUnit.get(this.unit)?.get(this.slot(shard).pk) ?? 0;
  }

  private open(): number[] {
    const used = known.get(this.id)?.used ?? [];
    return [...this.allotments.entries()]
      .filter(([shard, allotment]) => (used[shard] ?? 0) + this.debited(shard) < allotment)
      .map(([shard]) => shard);
  }

  private async refresh(): Promise<void> {
    const rows = await Promise.all(this.allotments.map((_, shard) => this.unit.table.get(this.slot(shard))));
    if (known.size >= MAX_REMEMBERED) known.clear();
    known.set(this.id, { used: rows.map((row) => row?.used ?? 0), stale: false });
  }
}
