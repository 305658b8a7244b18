import { expect, test } from 'vitest';
import { probesIn } from '../../oracle/probes.ts';
import { grid, image, rowsOf, step, times } from './small-steps.ts';

const UNTURNED = { mirror: false, turn: 0 };
const NEGATE_X = { mirror: true, turn: 0 };
const NEGATE_Z = { mirror: true, turn: 180 };

test.each([
  [UNTURNED, [6, 8, 12, 16]],
  [NEGATE_X, [6, 8, 12, -16]],
  [NEGATE_Z, [6, 8, -12, 16]],
])('sh1 in the world %j adds up the rows, and scales band 1 by 2/3', (world, red) => {
  const rows = [1, 5].map((scale) => times(9, (at) => [scale * (at + 1), 0, 10 * scale * (at + 1), 1]));
  const sh1 = step('sh1', grid('rgba32float', ...rows), { width: 1, height: 3, world });
  expect(rowsOf(sh1)).toEqual([[red], [[0, 0, 0, 0]], [red.map((value) => 10 * value)]]);
});

/** Each texel holds its slice, row and column as digits. */
const volume = (width, height, depth) =>
  times(depth, (z) => image('r16uint', ...times(height, (y) => times(width, (x) => 100 * z + 10 * y + x))));
const texelsOf = ({ data }) => [...new Uint16Array(data.buffer)];

test.each([
  ['ambient-cube', UNTURNED, 4, [101, 121, 301, 321, 501, 521]],
  ['ambient-cube', NEGATE_X, 4, [121, 101, 301, 321, 501, 521]],
  ['ambient-cube', NEGATE_Z, 4, [101, 121, 301, 321, 521, 501]],
  ['sh1', NEGATE_Z, 2, [101, 301, 501]],
])('the %s at (1, 0, 1) of 3×2×2, in the world %j', (kind, world, height, texels) => {
  const probes = probesIn(volume(3, height, 6), { kind, world, size: [3, 2, 2] });
  expect([probes.length, texelsOf(probes[7])]).toEqual([12, texels]);
});
