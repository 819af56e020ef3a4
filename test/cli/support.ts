import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { main } from '../../lib/cli/program.js';

export const ROOT = resolve(import.meta.dirname, '../..');

/** Runs a command line in this process. */
export async function cli(...args: string[]) {
  const spies = [vi.spyOn(console, 'log'), vi.spyOn(console, 'error')].map((spy) => spy.mockImplementation(() => {}));
  try {
    await main(args);
    const [out = '', err = ''] = spies.map((spy) => spy.mock.calls.join('\n'));
    return {
      code: Number(process.exitCode ?? 0),
      out,
      err,
      json: args.includes('--json') ? JSON.parse(out) : undefined,
    };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

export function write(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** A folder for one test. It is inside the repository, so that its files find the installed packages. */
export function project(files: Record<string, string> = {}) {
  mkdirSync(join(ROOT, '.belfry'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, '.belfry', 'project-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  write(folder, files);
  return folder;
}

/** The source of a spec whose one template, `welcome`, has its text in files. */
export const specSource = (options = '') => `
import { defineSpec } from ${JSON.stringify(join(ROOT, 'lib/spec/index.js'))};
export default defineSpec({
  root: import.meta.dirname,
  sender: { name: 'Acme' },
  templates: { welcome: { category: 'transactional', data: { plan: 'string' }, ${options} } },
});`;

export const WELCOME = 'templates/welcome/v1.en.liquid';

export const email = (subject: string) =>
  `--- email.subject\n${subject}\n--- email.text\nYour {{ plan }} plan is ready.`;
