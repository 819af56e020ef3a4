import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { bundle } from '../../lib/infra/bundle.js';

let project: string;
let root: string;

function write(file: string, content: string) {
  mkdirSync(dirname(join(project, file)), { recursive: true });
  writeFileSync(join(project, file), content);
}

const build = () => bundle(root, 'lambdas/hello.ts', { platform: 'node', format: 'cjs' });
const cached = () => readdirSync(join(root, 'node_modules/.cache/belfry'));

// The package as someone's project holds it, with its dependency hoisted beside it.
beforeEach(() => {
  project = mkdtempSync(join(tmpdir(), 'belfry-bundle-'));
  root = join(project, 'node_modules/belfry');
  write('node_modules/@acme/dep/package.json', '{"version":"1.0.0"}');
  write('node_modules/@acme/dep/index.js', "export const dep = 'dep one';");
  write('node_modules/belfry/lib/own.ts', "export const own: string = 'own one';");
  write(
    'node_modules/belfry/lambdas/hello.ts',
    "import { dep } from '@acme/dep'; import { own } from '../lib/own.js'; export const handler = () => [dep, own];",
  );
});
afterEach(() => rmSync(project, { recursive: true }));

test('an edit to an imported source is in the next bundle, and replaces the cached one', () => {
  expect(build()).toContain('own one');
  write('node_modules/belfry/lib/own.ts', "export const own = 'own two';");
  expect(build()).toContain('own two');
  expect(cached()).toHaveLength(1);
});

test('the cached bundle serves until a dependency’s version changes', () => {
  build();
  write('node_modules/@acme/dep/index.js', "export const dep = 'dep two';");
  expect(build()).toContain('dep one');
  write('node_modules/@acme/dep/package.json', '{"version":"2.0.0"}');
  expect(build()).toContain('dep two');
});

test('a bundle is not cached when a source was saved after the build began', () => {
  const later = new Date(Date.now() + 60_000);
  utimesSync(join(root, 'lib/own.ts'), later, later);
  expect(build()).toContain('own one');
  expect(cached()).toEqual([]);
});

test('a broken source fails the synth by name, and no older bundle stands in', () => {
  build();
  rmSync(join(root, 'lib/own.ts'));
  expect(build).toThrow(/lib\/own\.js/);
  expect(cached()).toHaveLength(1);
});
