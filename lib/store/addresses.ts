// Rows about an address are kept under its keyed hash, so that they can outlive the erasure of its user.
import { type AddressRecord, blocksOf, isLasting } from '../domain/address.js';
import type { ConsentEntry } from '../domain/consent.js';
import { bucketOf, type RecipientKey } from '../domain/ids.js';
import { DAY } from '../domain/time.js';
import type { Keyring } from './keyring.js';
import { type Page, type Paging, query, queryAcross, queryAll, shardsOf } from './query.js';
import type { Slot } from './rows.js';
import type { Table } from './table.js';

const LIST_SHARDS = 8;

/** Also the recipient key of a bare address. */
export type AddressKey = string;

export const addressKeyOf = (keyring: Keyring, address: string): AddressKey => keyring.hash('address', address);

export const addressAt = (key: AddressKey): Slot<AddressRecord> => ({
  pk: `A#${key}`,
  sk: 'ADDRESS',
  kind: 'address',
  handling: (record) => ({
    expires: isLasting(record) ? undefined : Math.ceil(Date.now() / 1000) + 2 * DAY,
    group: record.address && blocksOf(record).length > 0 ? `BLOCKED#${bucketOf(key, LIST_SHARDS)}` : undefined,
  }),
});

export function listBlocked(table: Table, paging: Paging): Promise<Page<AddressRecord>> {
  const ranges = shardsOf(LIST_SHARDS).map((shard) => ({ partition: `BLOCKED#${shard}`, inGroupIndex: true }));
  return queryAcross(table, ranges, paging);
}

export interface Holder {
  recipient: RecipientKey;
}

export const holderAt = (key: AddressKey, recipient: RecipientKey): Slot<Holder> => ({
  pk: `A#${key}`,
  sk: `HOLDER#${recipient}`,
  kind: 'address_holder',
});

export const listHolders = (table: Table, key: AddressKey, paging: Paging): Promise<Page<Holder>> =>
  query(table, { partition: `A#${key}`, prefix: 'HOLDER#' }, paging);

export type ConsentProof = Omit<ConsentEntry, 'address'>;

export const consentProofAt = (key: AddressKey, mark: string): Slot<ConsentProof> => ({
  pk: `A#${key}`,
  sk: `PROOF#${mark}`,
  kind: 'consent_proof',
});

export const listConsentProofs = (table: Table, key: AddressKey): Promise<ConsentProof[]> =>
  queryAll(table, { partition: `A#${key}`, prefix: 'PROOF#' });
