import { expect, test } from 'vitest';
import { simulate } from './world.js';

test('a small world keeps every promise under faults', async () => {
  const { violations, evidence, faults } = await simulate({ seed: 1, notifications: 100 });
  expect(violations).toEqual([]);
  expect(evidence.records.length).toBeGreaterThanOrEqual(100);
  expect(Object.keys(faults)).toEqual(
    expect.arrayContaining(['crash_before', 'crash_after', 'lost_reply', 'throttle']),
  );
});
