import { ServiceError } from '../call.js';
import { evaluate, rowKey } from './dynalite.js';
import { type Item, writeUnits } from './item.js';
import type { Table } from './table.js';

export interface WriteRequest {
  TableName: string;
  Item?: Item;
  Key?: Item;
  ReturnValuesOnConditionCheckFailure?: string;
}

/** By the names that a transaction gives them. A check is a delete that is never committed. */
const ACTIONS = { Put: 'putItem', Update: 'updateItem', Delete: 'deleteItem', ConditionCheck: 'deleteItem' } as const;
export type WriteKind = keyof typeof ACTIONS;

export interface Write {
  table: Table;
  kind: WriteKind;
  request: WriteRequest;
  key: string;
}

export interface PreparedWrite {
  /** Set when the condition failed: what the error carries. */
  failure?: { Item?: Item };
  response: object;
  /** For the table alone. A failed condition costs them too. */
  units: number;
  /** Returns the indexes' units. */
  commit(): number;
}

export function writeTo(table: Table, kind: WriteKind, request: WriteRequest): Write {
  return { table, kind, request, key: rowKey(table.schema, request.Item ?? request.Key ?? {}) };
}

/** Works out what a write would do, and changes nothing until `commit`. */
export function prepare({ table, kind, request, key }: Write): PreparedWrite {
  const before = table.rows.get(key);
  try {
    const { response, written } = evaluate(ACTIONS[kind], request, table.schema, table.rows);
    if (written) table.checkLimits(written);
    const commit = (): number => (kind === 'ConditionCheck' ? 0 : table.write(key, written));
    return { response, units: writeUnits(before, written), commit };
  } catch (error) {
    if (!(error instanceof ServiceError) || error.code !== 'ConditionalCheckFailedException') throw error;
    const failure = request.ReturnValuesOnConditionCheckFailure === 'ALL_OLD' ? { Item: before } : {};
    return { failure, response: {}, units: writeUnits(before), commit: () => 0 };
  }
}
