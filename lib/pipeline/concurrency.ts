import pMap from 'p-map';

/** Well inside the SDK's 50 sockets. */
const CONCURRENCY = 32;

export const eachOf = <T, R>(items: Iterable<T>, work: (item: T) => Promise<R>): Promise<R[]> =>
  pMap(items, work, { concurrency: CONCURRENCY });

export function groupsOf<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}
