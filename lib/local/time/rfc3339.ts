import { z } from 'zod';

/** Reads a time with any offset as milliseconds. */
export const rfc3339 = z
  .string()
  .trim()
  .toUpperCase()
  .pipe(z.iso.datetime({ offset: true, error: 'write a time with its offset, as 2027-01-05T15:00:00Z' }))
  .transform((time) => Date.parse(time));
