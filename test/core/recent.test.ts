import { expect, test } from 'vitest';
import { keepRecent } from '../../src/core/recent.js';

test('a cache drops what has gone longest unused, also when its limit falls', () => {
  const cache = new Map();
  for (const key of 'abcad') expect(keepRecent(cache, key, key.toUpperCase(), 3)).toBe(key.toUpperCase());
  expect([...cache.keys()]).toEqual(['c', 'a', 'd']);
  keepRecent(cache, 'c', 'again', 1.5);
  expect([...cache]).toEqual([['c', 'again']]);
});
