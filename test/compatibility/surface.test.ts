import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PIN_FILE, publicSurface } from './surface.js';

const pinned = readFileSync(PIN_FILE, 'utf8').trim().split('\n');
const present = new Set(publicSurface());

test.each(['export', 'route', 'prop', 'cli'])('every pinned %s is still there', (kind) => {
  const lines = pinned.filter((line) => line.startsWith(`${kind} `));
  expect(lines).not.toEqual([]);
  expect(lines.filter((line) => !present.has(line))).toEqual([]);
});
