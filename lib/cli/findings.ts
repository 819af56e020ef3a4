// What `doctor` and `smoke` report.
import type { Command } from 'commander';
import { count, failIf, print, table } from './output.js';

export interface Verdict {
  status: 'ok' | 'warn' | 'fail' | 'skip';
  detail: string;
}

export interface Finding extends Verdict {
  name: string;
}

const verdict =
  (status: Verdict['status']) =>
  (detail: string): Verdict => ({ status, detail });

export const ok = verdict('ok');
export const warn = verdict('warn');
export const fail = verdict('fail');
export const skip = verdict('skip');

/** A check that cannot be made has failed, and the others go on. */
export async function examine(name: string, check: () => Promise<Verdict> | Verdict): Promise<Finding> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    return { name, ...fail((error as Error).message) };
  }
}

export function printFindings(command: Command, checks: Finding[]): void {
  const those = (wanted: Verdict['status']): number => checks.filter(({ status }) => status === wanted).length;
  const summary = `${those('ok')} ok, ${count(those('warn'), 'warning')}, ${those('fail')} failed, ${those('skip')} skipped.`;
  const rows = checks.map(({ status, name, detail }) => [status, name, detail]);
  print(command, { ok: those('fail') === 0, checks }, () => `${table(rows)}\n\n${summary}`);
  failIf(those('fail') > 0);
}
