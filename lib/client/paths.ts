import { BelfryError } from './errors.js';

/** URLs drop these segments, which would turn a request about a device into one about its user. */
const UNSENDABLE = ['', '.', '..'];

function segment(value: string | number): string {
  const text = String(value ?? '');
  if (!UNSENDABLE.includes(text)) return encodeURIComponent(text);
  throw new BelfryError({ status: 422, code: 'invalid', message: `An id in a URL cannot be missing, "." or "..".` });
}

/** A template tag that makes each value exactly one segment. */
export const path = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  String.raw(parts, ...values.map(segment));

export function withQuery(base: string, query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return given.length === 0 ? base : `${base}?${new URLSearchParams(given)}`;
}
