import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { defineSpec, SpecError } from '../../lib/spec/index.js';

export const sender = { name: 'Acme', postalAddress: '1 Main St, Springfield' };

/** A spec with one transactional template, `t`. */
export const specWith = (template: object, settings: any = {}) =>
  defineSpec({
    sender,
    ...settings,
    templates: { t: { category: 'transactional', ...template }, ...settings.templates },
  });

export function problemsOf(work: () => unknown) {
  try {
    work();
    return [];
  } catch (error) {
    if (!(error instanceof SpecError)) throw error;
    return error.problems.map(({ place, message }) => `${place}: ${message}`);
  }
}

export function write(root: string, files: Record<string, string | Buffer>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

export function folderWith(files: Record<string, string | Buffer>) {
  const root = mkdtempSync(join(tmpdir(), 'belfry-spec-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  write(root, files);
  return root;
}
