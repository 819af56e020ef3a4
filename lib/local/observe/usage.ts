export interface UsageItem {
  service: string;
  operation: string;
  count: number;
  /** DynamoDB capacity; 0 for other services. */
  units: number;
  /** On the row for logs. */
  bytes?: number;
}

export class Usage {
  private readonly rows = new Map<string, UsageItem>();

  count(service: string, operation: string, { count = 1, units = 0, bytes = 0 } = {}): void {
    const key = `${service} ${operation}`;
    const row = this.rows.get(key) ?? { service, operation, count: 0, units: 0 };
    row.count += count;
    row.units += units;
    if (bytes > 0) row.bytes = (row.bytes ?? 0) + bytes;
    this.rows.set(key, row);
  }

  items(): UsageItem[] {
    return [...this.rows.values()].map((row) => ({ ...row }));
  }

  reset(): void {
    this.rows.clear();
  }
}
