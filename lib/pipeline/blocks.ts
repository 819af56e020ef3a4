import { type AddressChannel, type AddressRecord, addBlock, type Block, blocksOf } from '../domain/address.js';
import { addressAt, addressKeyOf } from '../store/addresses.js';
import type { Unit } from '../store/unit.js';
import type { Services } from './services.js';

/** Edits an address's record, and keeps the address in the clear only while it is blocked. */
export async function changeAddress<T>(
  { keyring }: Services,
  unit: Unit,
  { channel, address }: { channel: AddressChannel; address: string },
  change: (record: AddressRecord) => T,
): Promise<T> {
  const slot = addressAt(addressKeyOf(keyring, address));
  const record = await unit.getOr(slot, { channel });
  const result = change(record);
  record.address = blocksOf(record).length > 0 && !record.erased ? address : undefined;
  unit.put(slot, record);
  return result;
}

/** Returns whether it was news. */
export const blockAddress = (
  services: Services,
  unit: Unit,
  target: { channel: AddressChannel; address: string },
  block: Block,
): Promise<boolean> => changeAddress(services, unit, target, (record) => addBlock(record, block));
