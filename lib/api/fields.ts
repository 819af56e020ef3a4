// The fields that several routes share, each read as people really write it.
import { DateTime } from 'luxon';
import * as z from 'zod';
import { parseLocale } from '../render/locale.js';

/** Text that `read` turns into its one clean form, or refuses by returning nothing. */
function spelled(read: (text: string) => string | undefined, complaint: string): z.ZodType<string, string> {
  return z.string().transform((typed, context) => {
    const clean = typed.length <= 100 ? read(typed.trim()) : undefined;
    if (clean === undefined) context.issues.push({ code: 'custom', message: complaint, input: typed });
    return clean ?? z.NEVER;
  });
}

/** Counts characters as people do, and refuses half of one. */
export const text = (longest: number): z.ZodString =>
  z
    .string()
    .min(1)
    .refine(
      (value) => value.length <= longest || [...value].length <= longest,
      `may have at most ${longest} characters.`,
    )
    .refine((value) => !/\p{Surrogate}/u.test(value), 'holds half a Unicode character.')
    .meta({ maxLength: longest });

export const id = z
  .union(
    [
      text(256),
      z.number().refine(Number.isSafeInteger, 'as a number must be whole and below 2^53. Send it in quotes.'),
    ],
    {
      error: (issue) => (issue.input === undefined ? undefined : 'must be text or a whole number.'),
    },
  )
  .transform(String);

export const oneOf = <const Name extends string>(names: readonly Name[]): z.ZodType<Name> =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(names));

/** `null` means the same as leaving the field out. */
export const optional = <T>(schema: z.ZodType<T>): z.ZodOptional<z.ZodType<T | undefined>> =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();

function readInstant(typed: string): string | undefined {
  const written = typed
    .toUpperCase()
    .replace(' ', 'T')
    .replace(/ (?=[+-]|Z)/, '');
  if (!/^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/.test(written)) return undefined;
  const time = DateTime.fromISO(written, { zone: 'utc' });
  return time.isValid && time.year <= 9999 && time.year >= 1970 ? time.toISO() : undefined;
}

const RFC_3339 = 'must be an RFC 3339 time with an offset, such as 2027-01-05T15:00:00Z.';

export const instant = spelled(readInstant, RFC_3339).meta({ format: 'date-time' });

/** For the past, where a day alone is precise enough. */
export const instantOrDay = spelled((typed) => readInstant(typed) ?? readInstant(`${typed}T00:00Z`), RFC_3339);

function readTimeOfDay(typed: string): string | undefined {
  const [, hours, minutes = '00', half] = /^(\d\d?)(?:[:.]([0-5]\d)(?::00)?)? ?(?:([ap])\.?m\.?)?$/i.exec(typed) ?? [];
  const hour = Number(hours);
  if (!hours || !(half || /[:.]/.test(typed)) || (half ? hour < 1 || hour > 12 : hour > 24)) return undefined;
  const afternoon = half?.toLowerCase() === 'p' ? 12 : 0;
  return hour === 24 && minutes !== '00'
    ? undefined
    : `${String(half ? (hour % 12) + afternoon : hour % 24).padStart(2, '0')}:${minutes}`;
}

export const timeOfDay = spelled(readTimeOfDay, 'must be a time of day, such as 22:00.');

function readTimeZone(typed: string): string | undefined {
  const name = typed.replaceAll(' ', '_');
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    // Intl answers with the older name of some zones, so its answer serves only to mend letter case.
    if (/^[a-z]/i.test(name)) return timeZone.toLowerCase() === name.toLowerCase() ? timeZone : name;
  } catch {
    // Not a zone.
  }
  return undefined;
}

/** An empty form field clears as `null` does. */
const clearable = <T>(schema: z.ZodType<T>): z.ZodOptional<z.ZodType<T | null>> =>
  z
    .preprocess((value) => (typeof value === 'string' && value.trim() === '' ? null : value), schema.nullable())
    .optional();

export const PROFILE = {
  name: clearable(text(256)),
  email: clearable(text(1_000)),
  email_verified: z.boolean().nullish(),
  phone: clearable(text(100)),
  country: clearable(text(100)),
  locale: clearable(
    spelled((typed) => parseLocale(typed)?.toString(), 'must be a language tag, such as en or zh-Hant-TW.'),
  ),
  time_zone: clearable(spelled(readTimeZone, 'must be an IANA time zone, such as America/New_York.')),
};

export const data = z.record(z.string(), z.unknown());

export const flag = z.stringbool({ error: 'must be true or false.' });

export const wholeNumber = (least: number, most: number): z.ZodType<number> =>
  z.coerce
    .number({ error: `must be a whole number from ${least} to ${most}.` })
    .int()
    .min(least)
    .max(most);
