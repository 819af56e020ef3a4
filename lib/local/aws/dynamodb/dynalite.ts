// dynalite validates requests and evaluates expressions. Its actions are called directly, on rows that we keep.
import { createRequire } from 'node:module';
import { Stream } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';
import { ServiceError } from '../call.js';
import { cached } from './condition-cache.js';
import type { Item } from './item.js';

export type KeySchema = { AttributeName: string }[];

export interface IndexSchema {
  IndexName: string;
  KeySchema: KeySchema;
  Projection: { ProjectionType: string; NonKeyAttributes?: string[] };
}

export interface Schema {
  TableName: string;
  KeySchema: KeySchema;
  AttributeDefinitions: object[];
  GlobalSecondaryIndexes?: IndexSchema[];
}

export interface Range {
  gt?: string;
  gte?: string;
  lt?: string;
  lte?: string;
  reverse?: boolean;
}

/** The rows that an action works on, by dynalite's own sortable keys. */
export interface Rows {
  get(key: string): Item | undefined;
  range(range: Range): Iterable<Item>;
}

export interface Outcome {
  response: Record<string, unknown>;
  /** What the action would write. Nothing has been written. */
  written?: Item;
  /** What a query or scan read, before its filter. */
  read: Item[];
}

interface Condition {
  type: string;
  args: (Condition | Item[string] | unknown[])[];
}

type DynaliteError = Error & { body?: { __type: string; message: string } };
type Done = (error?: DynaliteError | null, value?: unknown) => void;

const require = createRequire(import.meta.url);
const db = require('dynalite/db');
const validations = require('dynalite/validations');
const conditionParser = require('dynalite/db/conditionParser');
conditionParser.parse = cached(conditionParser.parse);
// GlobalIndex follows a write, once it is committed.
db.updateIndexes = (...args: unknown[]): void => (args.at(-1) as Done)();
const ACTIONS = ['getItem', 'putItem', 'updateItem', 'deleteItem', 'query', 'scan'] as const;
export type Action = (typeof ACTIONS)[number];
const modules = new Map(
  ACTIONS.map((name) => [
    name,
    { run: require(`dynalite/actions/${name}`), ...require(`dynalite/validations/${name}`) },
  ]),
);

const options = { maxItemSize: 400 * 1024 };

function translate(error: DynaliteError): Error {
  return error.body ? new ServiceError(error.body.__type.replace(/.*#/, ''), error.body.message) : error;
}

/** Making one takes a hash and two encodings, and the same few are asked for again and again. */
const recentKeys = new Map<string, string>();
const KEPT_KEYS = 5_000;

export function rowKey(schema: Schema, item: Item): string {
  const key = Object.fromEntries(schema.KeySchema.map(({ AttributeName }) => [AttributeName, item[AttributeName]]));
  const invalid = db.validateKey(key, schema);
  if (invalid) throw translate(invalid);
  const text = JSON.stringify(key);
  if (recentKeys.size >= KEPT_KEYS) recentKeys.clear();
  const made: string = recentKeys.get(text) ?? db.createKey(item, schema);
  recentKeys.set(text, made);
  return made;
}

/** An item's row in an index, if it has one. */
export function indexRow(schema: Schema, index: IndexSchema, item?: Item): { key: string; item: Item } | undefined {
  const row = item && db.getIndexActions([index], undefined, item, schema).puts[0];
  return row && { key: row.key, item: JSON.parse(JSON.stringify(row.item)) };
}

/** dynalite finds no two maps or lists equal, so those comparisons are decided before it looks. */
function decideDocumentComparisons(node: Condition, item: Item): void {
  if (['and', 'or', 'not'].includes(node.type)) {
    for (const child of node.args) decideDocumentComparisons(child as Condition, item);
  } else if (['=', '<>'].includes(node.type) && node.args.some((arg) => 'M' in arg || 'L' in arg)) {
    const [a, b] = node.args.map((arg) => structuredClone(Array.isArray(arg) ? db.mapPath(arg, item) : arg));
    node.args = [{ BOOL: true }, { BOOL: isDeepStrictEqual(a, b) }];
  }
}

/** Runs an action at once and without effect. A refusal is thrown as a `ServiceError`. */
export function evaluate(action: Action, request: object, schema: Schema, rows: Rows): Outcome {
  const { run, types, custom } = modules.get(action);
  const input: { Key?: Item; _condition?: { expression: Condition } } = { ...request };
  // An update of a missing item builds the new one in its key.
  if (input.Key) input.Key = { ...input.Key };
  const outcome: Outcome = { response: {}, read: [] };
  // dynalite asks a store for rows. This one answers at once from `rows`, and only notes what would be written.
  const values = new Stream();
  let range: Range | undefined;
  let finished = false;
  const itemDb = {
    lock: (_key: string, locked: (release: (done: Done) => Done) => void) => locked((done) => done),
    get: (key: string, done: Done) => {
      if (input._condition) decideDocumentComparisons(input._condition.expression, rows.get(key) ?? {});
      done(null, rows.get(key));
    },
    put: (_key: string, item: Item, done: Done) => {
      outcome.written = item;
      done();
    },
    del: (_key: string, done: Done) => done(),
    createValueStream: (wanted: Range) => {
      range = wanted;
      return values;
    },
  };
  const store = {
    options,
    getTable: (_name: string, done: Done) => done(null, schema),
    getItemDb: () => itemDb,
    getIndexDb: () => itemDb,
  };
  try {
    validations.checkValidations(input, types, custom, store);
    run(store, input, (error: DynaliteError | null, response: Outcome['response']) => {
      if (error) throw error;
      outcome.response = response;
      finished = true;
    });
    // A query or scan has only opened its stream so far. It is fed until it has its page.
    for (const item of range ? rows.range(range) : []) {
      values.emit('data', item);
      if (finished) break;
      outcome.read.push(item);
    }
    values.emit('end');
  } catch (error) {
    throw translate(error as DynaliteError);
  }
  return outcome;
}
