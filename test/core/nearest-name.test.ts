import { expect, test } from 'vitest';
import { nearestName } from '../../core/nearest-name.ts';

const KNOWN = ['mips', 'role', 'oddSizes', 'rgba8unorm-srgb'];

test.each([
  ['mipz', 'mips'],
  ['rloe', 'role'],
  ['odd_size', 'oddSizes'],
  ['rgba8srgb', 'rgba8unorm-srgb'],
  ['mipmaps', 'mips'],
  ['bc7', undefined],
  ['quality', undefined],
  ['', undefined],
])('%j is a slip of %s', (typed, meant) => {
  expect(nearestName(typed, KNOWN)).toBe(meant);
});

test('nothing is near where nothing is known', () => {
  expect(nearestName('mips', [])).toBeUndefined();
});
