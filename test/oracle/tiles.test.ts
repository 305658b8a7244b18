import { test } from 'vitest';
import { tileLevelSize } from '../../core/steps/tiles.ts';
import { column, expectMargin, expectTexels, grid, row, step } from './small-steps.ts';

function tiles(input, reductions, level = 1, edges = 'zero-weight') {
  const rule = { reductions: reductions.split(','), edges };
  return step('tiles', input, { level, rule, ...tileLevelSize(input, level, edges) });
}

// The blocks are 1 2 4 5, then 3 6, then 7 8, then 9.
test.each([
  ['sum', [12, 9, 15, 9]],
  ['average', [3, 4.5, 7.5, 9]],
  ['min', [1, 3, 7, 9]],
  ['max', [5, 6, 8, 9]],
])('the %s of a partial block counts only the texels that are there', (reduction, blocks) => {
  expectTexels(tiles(grid('r32float', [1, 2, 3], [4, 5, 6], [7, 8, 9]), reduction), ...blocks);
});

test('clamp fills a 4×4 block with the edge texel: four times 1 + 10 + 100 + 100', () => {
  for (const line of [row, column]) expectTexels(tiles(line('r32float', 1, 10, 100), 'sum', 2, 'clamp'), 844);
});

test('weighted is (1 × 10 + 3 × 2) / 4, or 0 where the weights add up to 0', () => {
  const input = row('rg32float', [10, 1], [2, 3], [5, 0], [6, 0], [5, 1], [6, -1]);
  expectTexels(tiles(input, 'weighted,weight'), [4, 4], [0, 0], [0, 0]);
});

test.each([
  ['argmin,payload,argmax,payload', 'each key brings its own payload', [1, 7, 9, 0]],
  ['argmax,payload,payload,payload', 'a tie goes to the least payload, then to the next', [5, 2, 3, 8]],
])('%s: %s', (reductions, _, winner) => {
  const input = row('rgba32float', [5, 4, 0, 0], [5, 2, 9, 0], [5, 2, 3, 8], [1, 7, 1, 1]);
  expectTexels(tiles(input, reductions, 2), winner);
});

test('a sum saturates', () => {
  expectTexels(tiles(row('r32float', 2 ** 127, 2 ** 127), 'sum'), (2 ** 24 - 1) * 2 ** 104);
});

test.each([
  ['sum', 2, 3 * 2 + 2],
  ['average', 1, 3 * 1 + 2 + 3],
  ['max', 1, 0],
])('the %s at level %d may be %d u off', (reduction, level, units) => {
  expectMargin(tiles(row('r32float', 1, 1), reduction, level), units);
});
