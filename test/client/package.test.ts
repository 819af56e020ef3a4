import { spawnSync } from 'node:child_process';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { API_ROUTES } from '../../lib/api/routes/index.js';
import { createClient } from '../../lib/client/index.js';

it('makes a wrong template or wrong data a compile error', () => {
  const tsc = spawnSync('node_modules/.bin/tsc', ['-p', 'test/client/types'], { encoding: 'utf8' });
  expect([tsc.stdout, tsc.status]).toEqual(['', 0]);
});

it('loads nothing outside lib/client', async () => {
  const entryPoints = ['lib/client/index.ts'];
  const { metafile } = await build({ entryPoints, bundle: true, write: false, metafile: true, platform: 'neutral' });
  expect(Object.keys(metafile.inputs).filter((file) => !file.startsWith('lib/client/'))).toEqual([]);
});

it('has a method named after every route that takes a key', () => {
  const keyed = API_ROUTES.filter(({ access }) => Array.isArray(access)).map(({ id }) => id);
  const methods = Object.keys(createClient({ url: 'http://127.0.0.1', key: 'k' }));
  expect(methods.sort()).toEqual([...keyed, 'health', 'request'].sort());
});
