import { normalizeEmail } from './email-address.js';
import { invalid } from './errors.js';
import { normalizeCountry, normalizePhone } from './phone.js';
import type { Profile, User } from './user.js';

/** `null` clears a field, and a field that is left out stays. */
export type ProfileChange = { [Field in keyof Profile]?: Profile[Field] | null };

function changed<T>(given: T | null | undefined, present: T | undefined, clean: (value: T) => T): T | undefined {
  if (given === undefined) return present;
  return given === null ? undefined : clean(given);
}

const asGiven = <T>(value: T): T => value;

/** `prefix` is the path of the user object in the request, for errors. */
export function withProfile(user: User, change: ProfileChange, prefix = ''): User {
  const country = changed(change.country, user.country, (text) => normalizeCountry(text, `${prefix}country`));
  const email = changed(change.email, user.email, (text) => normalizeEmail(text, `${prefix}email`));
  if (change.email_verified && !email) {
    throw invalid(`${prefix}email_verified`, 'There is no email to verify. Send `email` with it.');
  }
  const verified =
    change.email_verified === undefined ? email === user.email && user.email_verified : change.email_verified;
  const kept = change.phone === undefined ? { number: user.phone, country: user.phone_country } : undefined;
  const phone = change.phone ? normalizePhone(change.phone, country, `${prefix}phone`) : kept;
  return {
    ...user,
    name: changed(change.name, user.name, asGiven),
    email,
    email_verified: verified || undefined,
    phone: phone?.number,
    phone_country: phone?.country,
    country,
    locale: changed(change.locale, user.locale, asGiven),
    time_zone: changed(change.time_zone, user.time_zone, asGiven),
  };
}
