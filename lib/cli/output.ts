import type { Command } from 'commander';

export const EXIT = { failed: 1, usage: 2 } as const;

/** Control characters, and those that reorder a line. Line feeds are left, to be dealt with by `oneLine`. */
const UNPRINTABLE = /[^\P{Cc}\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out what a terminal would obey. The spelling is JSON's, so JSON stays valid and keeps its value. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** For a user's text inside a line of ours, so that it cannot pass for the next line. */
export const oneLine = (text: string): string => text.replaceAll('\n', '\\n');

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ');

export type Cell = string | number | undefined;

export function table(rows: Cell[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(oneLine(String(cell ?? '')))));
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = (cells[0] ?? []).map((_, column) => width(column));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}

/** Prints a result: under `--json` as one line of JSON, and otherwise as `text` words it. */
export function print(command: Command, result: unknown, text: () => string): void {
  console.log(printable(command.optsWithGlobals().json ? JSON.stringify(result) : text()));
}

export interface Failure {
  message: string;
  code?: unknown;
  field?: string;
  problems?: unknown;
}

/** As JSON it has the shape of the API's errors, and goes where a result would. */
export function printError({ message, code = 'failed', field, problems }: Failure, json: boolean): void {
  if (json) console.log(printable(JSON.stringify({ error: { code, message, field, problems } })));
  else console.error(printable(`error: ${message}`));
}

/** For a command that has printed its result, when that result is bad news. */
export function failIf(failed: boolean): void {
  if (failed) process.exitCode = EXIT.failed;
}
