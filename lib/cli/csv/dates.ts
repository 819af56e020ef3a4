import { DateTime } from 'luxon';
import { invalid } from '../../domain/errors.js';

export interface DateOptions {
  dateOrder?: 'dmy' | 'mdy';
  /** For times that carry no offset. */
  timeZone: string;
}

const DAY_AND_TIME =
  /^(.+?)(?:(?:T|,? +)(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([AP]M)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?$/;
const NAMED_MONTH = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy'];
const LONGEST = 60;

/** Every way in which the text could be a day. */
function formatsOf(day: string, { dateOrder }: DateOptions): string[] {
  const numeric = /^\d\d? \d\d? (\d\d|\d{4})$/.exec(day);
  if (!numeric) return ['yyyy M d', ...NAMED_MONTH, 'd MMM yy'];
  const year = numeric[1]?.length === 2 ? 'yy' : 'yyyy';
  const orders = { dmy: `d M ${year}`, mdy: `M d ${year}` };
  return dateOrder ? [orders[dateOrder]] : [...Object.values(orders), ...(year === 'yy' ? ['yy M d'] : [])];
}

function readDay(typed: string, field: string, options: DateOptions): string | undefined {
  const day = typed.replace(/[-/., ]+/g, ' ').trim();
  const readings = formatsOf(day, options).map((format) =>
    DateTime.fromFormat(day, format, { locale: 'en-US', zone: 'utc' }).toISODate(),
  );
  const [first, second] = new Set(readings.filter((reading) => reading !== null));
  if (!second) return first;
  const fix = 'Pass --date-order dmy or --date-order mdy, or write it as 2026-03-14.';
  throw invalid(field, `${field} "${typed}" is ambiguous: it could be ${first} or ${second}. ${fix}`);
}

function isoTime(time: string, half: string | undefined): string {
  const [hours, ...rest] = time.split(':');
  const hour = half && Number(hours) <= 12 ? (Number(hours) % 12) + (half === 'PM' ? 12 : 0) : hours;
  return [String(hour).padStart(2, '0'), ...rest].join(':');
}

/** Gives the time in UTC. It never guesses between day and month. */
export function readDate(typed: string, field: string, options: DateOptions): string {
  const text = typed.slice(0, LONGEST).toUpperCase().replace(/\s+/g, ' ');
  const [, dayText = '', time = '0:00', half, offset = ''] = DAY_AND_TIME.exec(text) ?? [];
  const day = readDay(dayText, field, options);
  const iso = `${day}T${isoTime(time, half)}${offset.replace(/UTC|GMT/, 'Z')}`;
  const read = DateTime.fromISO(iso, { zone: options.timeZone }).toUTC();
  if (read.isValid && read.year >= 1970) return read.toISO();
  const cause = /^[\d.,]+$/.test(text) && !/\..*\./.test(text) ? 'a number. Format the column as dates' : 'not a date';
  const shown = JSON.stringify(typed.slice(0, LONGEST));
  throw invalid(field, `${field} ${shown} is ${cause}. Write it as 2026-03-14 or 2026-03-14T09:30:00Z.`);
}
