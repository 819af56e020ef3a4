import { type ConsentEntry, withConsent } from '../domain/consent.js';
import { conflict, notFound, type Refusal } from '../domain/errors.js';
import { newId, type RecipientKey, recipientKeyOf, shortHash } from '../domain/ids.js';
import type { User } from '../domain/user.js';
import { addressKeyOf, holderAt } from '../store/addresses.js';
import type { Unit } from '../store/unit.js';
import { consentAt, consentsDated, userAt } from '../store/users.js';
import type { Services } from './services.js';

export const addressesOf = (user: User | undefined): string[] =>
  [user?.email, user?.phone].filter((address) => address !== undefined);

/** Anyone can type in someone else's email, so an unverified one gives no claim on what is kept under it. */
export const provenAddressesOf = (user: User | undefined): string[] =>
  addressesOf(user).filter((address) => address !== user?.email || user.email_verified);

export const beingErased = (): Refusal =>
  conflict('being_erased', 'This user is being erased. Try again when that is done.');

function existing(user: User | undefined): User {
  if (!user || user.erasing) throw notFound('No user has this id. Save them first with PUT /v1/users/{id}.');
  return user;
}

/** A saved user, only to look at. */
export const readUser = async ({ table }: Services, userId: string): Promise<User> =>
  existing(await table.get(userAt(recipientKeyOf(userId))));

/** A saved user, whose edits are written with the unit. */
export async function openUser(unit: Unit, id: string): Promise<User> {
  const slot = userAt(recipientKeyOf(id));
  const user = existing(await unit.get(slot));
  unit.put(slot, user);
  return user;
}

/** Nothing for a user who was never saved, or is being erased. */
export async function savedUser(unit: Unit, recipient: RecipientKey): Promise<User | undefined> {
  const user = await unit.get(userAt(recipient));
  return user?.erasing ? undefined : user;
}

export async function userOrNew(unit: Unit, id: string): Promise<User> {
  const user = await unit.get(userAt(recipientKeyOf(id)));
  if (user?.erasing) throw beingErased();
  return user ?? { id, created_at: unit.now };
}

/** `user` must be a new object, so that the addresses it had can be told from those it has. */
export async function saveUser({ keyring }: Services, unit: Unit, user: User): Promise<void> {
  const recipient = recipientKeyOf(user.id);
  const [had, has] = [addressesOf(await unit.get(userAt(recipient))), addressesOf(user)];
  const moved = [...had, ...has].filter((address) => had.includes(address) !== has.includes(address));
  for (const address of moved) {
    unit.overwrite(
      holderAt(addressKeyOf(keyring, address), recipient),
      has.includes(address) ? { recipient } : undefined,
    );
  }
  unit.put(userAt(recipient), user);
}

/** An entry that is already in the ledger with the same date is not added again, so an import can be repeated. */
export async function recordConsent(
  unit: Unit,
  user: User,
  entry: ConsentEntry,
  isDated: boolean,
): Promise<ConsentEntry> {
  const recipient = recipientKeyOf(user.id);
  const contentOf = ({ action, channel, scope, source, written, address }: ConsentEntry): string =>
    shortHash(action, channel, scope, source, written, address);
  const sameDate = isDated ? await consentsDated(unit.table, recipient, entry.obtained_at) : [];
  const recorded = sameDate.find((other) => contentOf(other) === contentOf(entry));
  if (recorded) return recorded;
  unit.put(consentAt(recipient, entry.obtained_at, newId(unit.now)), entry);
  user.consents = withConsent(user.consents, entry);
  return entry;
}
