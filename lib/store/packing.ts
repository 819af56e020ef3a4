// How a value's fields lie in its row. The SDK spends CPU on every attribute, and the table bills every started KB.
import { deflateRawSync, inflateRawSync } from 'node:zlib';

export interface Packed {
  /** The value's fields, but for its long texts. */
  json?: string;
  /** `json` as raw DEFLATE, in its place. */
  deflated?: Uint8Array;
}

/** What one write unit leaves beside a notification's keys and handling. */
const PLAIN_BYTES = 768;
/**
 * A longer text is an attribute of its own. Quoted in JSON it could outgrow a row, and deflated it would let a
 * query's 1 MB hold more than a response can.
 */
const LONGEST_PACKED_TEXT = 2_000;
/** Setting up zlib's default window takes longer than deflating a row. */
const SMALL_WINDOW = { windowBits: 12, memLevel: 5 };

const isLongText = (field: unknown): boolean => typeof field === 'string' && field.length > LONGEST_PACKED_TEXT;

const packJson = (json: string): Packed =>
  Buffer.byteLength(json) > PLAIN_BYTES ? { deflated: deflateRawSync(json, SMALL_WINDOW) } : { json };

export function pack(value: object): Packed {
  const json = JSON.stringify(value);
  if (json.length <= LONGEST_PACKED_TEXT) return packJson(json);
  const fields = Object.entries(value);
  const longTexts = Object.fromEntries(fields.filter(([, field]) => isLongText(field)));
  const others = Object.fromEntries(fields.filter(([, field]) => !isLongText(field)));
  return { ...longTexts, ...packJson(JSON.stringify(others)) };
}

/** A change unpacks a row several times: to read it, to see whether it changed, and to see what changed. */
const inflated = new WeakMap<Uint8Array, string>();

function inflate(deflated: Uint8Array): string {
  const json = inflated.get(deflated) ?? inflateRawSync(deflated).toString();
  inflated.set(deflated, json);
  return json;
}

/** Counters, which the table adds to, are attributes of their own too. */
export function unpack<T>({ json = '{}', deflated, ...attributes }: Packed): T {
  return Object.assign(JSON.parse(deflated ? inflate(deflated) : json), attributes);
}
