import { normalizeEmail } from '../domain/email-address.js';
import { normalizePhone } from '../domain/phone.js';

const ANY_LOCAL_PART = 'x';

/**
 * The names that an allow-list entry stands for, in the form that the handlers compare. Throws for what is meant as an
 * address or a number and is not one.
 */
export function allowedNames(entry: string): string[] {
  const typed = entry.trim();
  if (typed.startsWith('@')) return [normalizeEmail(ANY_LOCAL_PART + typed, 'it').slice(ANY_LOCAL_PART.length)];
  // An address may also be a user's id, and ids keep their case.
  if (typed.includes('@')) return [normalizeEmail(typed, 'it'), typed];
  if (/^(\+|tel:)/i.test(typed)) return [normalizePhone(typed, undefined, 'it').number];
  return [typed];
}
