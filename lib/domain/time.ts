/** UTC, as `Date.toISOString` writes it, so that text order is time order. */
export type Instant = string;

// In seconds.
export const MINUTE = 60;
export const HOUR = 3_600;
export const DAY = 86_400;

export const instantOf = (milliseconds: number): Instant => new Date(milliseconds).toISOString();

export const plus = (at: Instant, seconds: number): Instant => instantOf(Date.parse(at) + seconds * 1000);

export const secondsBetween = (from: Instant, to: Instant): number => (Date.parse(to) - Date.parse(from)) / 1000;

export const later = (a: Instant, b: Instant | undefined): Instant => (b !== undefined && b > a ? b : a);

export const earliest = (instants: (Instant | undefined)[]): Instant | undefined =>
  instants.filter((at) => at !== undefined).sort()[0];

export const dayOf = (at: Instant): string => at.slice(0, 10);

export const nextUtcMidnight = (at: Instant): Instant => plus(`${dayOf(at)}T00:00:00.000Z`, DAY);
