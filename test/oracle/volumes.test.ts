// A volume is written here as its slices, one below the other.

import { expect, test } from 'vitest';
import { column, expectTexels, grid, halve, verdictOn } from './small-steps.ts';

const halveVolume = (input, from, to, height, rule = {}) =>
  halve(input, { slices: { from, to }, height: height * to, ...rule });

test('a texel is the mean of its 2×2×2 box, and a tie goes to even', () => {
  const box = (last) => halveVolume(grid('r8unorm', [0, 1], [2, 3], [4, 5], [6, last]), 2, 1, 1);
  expectTexels(box(11), 4);
  expectTexels(box(7), 4);
  expectTexels(box(15), 4);
  expect(verdictOn(box(15), [[5]]).mismatches).toBe(1);
});

test('five slices count 2 2 1 0 0 and 0 0 1 2 2, over 5', () => {
  expectTexels(halveVolume(column('r32float', 10, 20, 40, 80, 160), 5, 2, 1), 20, 104);
});

test('rows stay within their slice: each of two slices of three rows is averaged alone', () => {
  expectTexels(halveVolume(column('r32float', 3, 6, 9, 30, 60, 90), 2, 2, 1), 6, 60);
});

test('the weights of rows and slices multiply: 150 in the middle slice counts ⅓ × ⅕ in both texels', () => {
  const slices = [0, 0, 0, 0, 0, 0, 0, 150, 0, 0, 0, 0, 0, 0, 15];
  expectTexels(halveVolume(column('r32float', ...slices), 5, 2, 1), 10, 12);
});

test('a fold takes every slice that it touches, and so does a conservative bound', () => {
  const fold = halveVolume(column('r8unorm', 5, 5, 4, 4, 7, 1, 3, 3, 9, 9), 5, 2, 1, { reduction: 'min' });
  expectTexels(fold, 1, 1);
  const mismatches = (first, second) => verdictOn(fold, [[first], [second]], { bounds: 'min' }).mismatches;
  expect([mismatches(1, 1), mismatches(0, 1), mismatches(4, 1), mismatches(4, 3)]).toEqual([0, 0, 1, 2]);
});
