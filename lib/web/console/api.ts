import type { List } from '../../api/paging.js';

const KEY_ITEM = 'belfry-console-key';

/** The key lives as long as the tab, and travels only in a header. */
export const storedKey = {
  get: (): string | null => sessionStorage.getItem(KEY_ITEM),
  set: (key: string): void => sessionStorage.setItem(KEY_ITEM, key),
  clear: (): void => sessionStorage.removeItem(KEY_ITEM),
};

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof ApiError && statuses.includes(error.status);

/** A template tag that escapes each value as one part of a URL. */
export const path = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

export type Query = Record<string, string | number | undefined>;

export function withQuery(base: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return given.length > 0 ? `${base}?${new URLSearchParams(given)}` : base;
}

export async function request<Answer>(method: string, url: string, body?: object): Promise<Answer> {
  const key = storedKey.get();
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError(0, 'Belfry did not answer. Check your connection.');
  });
  if (response.ok) return response.status === 204 ? (undefined as Answer) : response.json();
  // A gateway's own refusal has no error object.
  const refusal = await response.json().catch(() => ({}));
  throw new ApiError(response.status, refusal.error?.message ?? `Belfry answered ${response.status}. Try again.`);
}

export const get = <Answer>(url: string, query?: Query): Promise<Answer> => request('GET', withQuery(url, query));

export async function getAll<Item>(url: string, query?: Query): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await get<List<Item>>(url, { ...query, limit: 100, cursor });
    items.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return items;
}

/** Turns a refusal with one of these statuses into no answer. */
export const unless = <Answer>(answer: Promise<Answer>, ...statuses: number[]): Promise<Answer | undefined> =>
  answer.catch((error) => {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  });
