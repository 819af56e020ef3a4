import { afterAll, afterEach, beforeAll, expect, onTestFinished } from 'vitest';
import { type BelfryOptions, type LocalBelfry, startBelfry } from '../../lib/testing/index.js';
import { type Variant, variantOptions } from './variant.js';

export * from './users.js';
export * from './variant.js';
export type { LocalBelfry };

/** A Tuesday, outside quiet hours. */
export const START = '2027-01-05T15:00:00Z';

export type TestOptions = BelfryOptions & { variant?: Variant };

const start = ({ variant, ...options }: TestOptions) =>
  startBelfry({ clock: START, ...(variant && variantOptions(variant)), ...options });

async function expectNoDenials(belfry: LocalBelfry) {
  const denials = await belfry.logs({ code: 'AccessDenied' });
  expect(denials.map(({ message }) => message)).toEqual([]);
}

/** Inside a test: a runtime of its own, stopped when it ends. */
export async function belfryForTest(options: TestOptions = {}) {
  const belfry = await start(options);
  onTestFinished(() => expectNoDenials(belfry).finally(() => belfry.stop()));
  return belfry;
}

/** At the top of a file or a `describe`: one runtime for its tests, which share its clock and state. */
export function belfryForFile(options: TestOptions = {}) {
  const belfry = {} as LocalBelfry;
  beforeAll(async () => {
    Object.setPrototypeOf(belfry, await start(options));
  });
  afterEach(() => expectNoDenials(belfry));
  afterAll(() => belfry.stop?.());
  return belfry;
}
