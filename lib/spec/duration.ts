import { DAY, HOUR, MINUTE } from '../domain/time.js';

const UNITS = { day: DAY, hour: HOUR, minute: MINUTE, second: 1 };
type Unit = keyof typeof UNITS;

/** `'30s'`, `'10m'`, `'4h'`, `'3d'`, or in words, `'10 minutes'`. */
export type Duration = `${number}${'s' | 'm' | 'h' | 'd'}` | `${number} ${Unit}${'' | 's'}`;

/** Whole seconds, at least one; `undefined` for anything else. */
export function parseDuration(text: string): number | undefined {
  const [, amount, typed] = /^(\d+(?:\.\d+)?) *([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const word = typed?.replace(/(?<=..)s$/, '');
  const unit = Object.entries(UNITS).find(([name]) => word && name.startsWith(word));
  return (unit && Math.round(Number(amount) * unit[1])) || undefined;
}

export function describeDuration(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, each]) => seconds % each === 0) ?? ['second', 1];
  return `${seconds / size} ${unit}${seconds === size ? '' : 's'}`;
}
