import type { AttributeValue } from 'aws-lambda';

/** As on the wire: marshalled, with binary values in base64. */
export type Item = Record<string, AttributeValue>;

const WRITE_UNIT_BYTES = 1024;
const READ_UNIT_BYTES = 4096;

const total = <T>(values: T[], size: (value: T) => number): number => values.reduce((sum, v) => sum + size(v), 0);
const textSize = (text: string): number => Buffer.byteLength(text);
const binarySize = (base64: string): number => Buffer.byteLength(base64, 'base64');
const numberSize = (digits: string): number =>
  1 + Math.ceil(digits.replace(/\D/g, '').replace(/^0+|0+$/g, '').length / 2);

export function valueSize(value: AttributeValue): number {
  if (value.S !== undefined) return textSize(value.S);
  if (value.N !== undefined) return numberSize(value.N);
  if (value.B !== undefined) return binarySize(value.B);
  if (value.M) return 3 + Object.keys(value.M).length + itemSize(value.M);
  if (value.L) return 3 + value.L.length + total(value.L, valueSize);
  if (value.SS) return total(value.SS, textSize);
  if (value.NS) return total(value.NS, numberSize);
  return value.BS ? total(value.BS, binarySize) : 1;
}

/** In bytes, as DynamoDB bills it. dynalite's own figure counts characters. */
export function itemSize(item: Item = {}): number {
  return total(Object.entries(item), ([name, value]) => textSize(name) + valueSize(value));
}

export function writeUnits(...images: (Item | undefined)[]): number {
  return Math.max(1, ...images.map((image) => Math.ceil(itemSize(image) / WRITE_UNIT_BYTES)));
}

export function readUnits(items: (Item | undefined)[], consistent = false): number {
  return Math.max(1, Math.ceil(total(items, itemSize) / READ_UNIT_BYTES)) * (consistent ? 1 : 0.5);
}
