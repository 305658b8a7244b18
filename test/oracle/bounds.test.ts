import { expect, test } from 'vitest';
import { column, convert, halve, image, row, verdictOn, verdicts } from './small-steps.ts';

// Both halves of five texels touch the middle one, whatever the step's filter takes.
test.each([
  ['min', 'the tightest bound passes', [1, 1], 0],
  ['min', 'a looser bound passes', [0, 1], 0],
  ['min', 'one code too high fails', [1, 2], 1],
  ['min', 'leaving out the middle texel fails', [4, 3], 2],
  ['max', 'the tightest bound passes', [5, 9], 0],
  ['max', 'a looser bound passes', [255, 10], 0],
  ['max', 'one code too low fails', [4, 9], 1],
  ['max', 'leaving out the last texel fails', [5, 3], 1],
])('%s of 5 4 1 3 9: %s', (bounds, _, [first, second], mismatches) => {
  const fold = (line) => halve(line('r8unorm', 5, 4, 1, 3, 9), { reduction: bounds, filter: 'spd' });
  expect(verdictOn(fold(row), [[first, second]], { bounds }).mismatches).toBe(mismatches);
  expect(verdictOn(fold(column), [[first], [second]], { bounds }).mismatches).toBe(mismatches);
});

test('minmax bounds R from below and G from above, and the error is the distance on the wrong side', () => {
  const level = halve(row('rg8unorm', [10, 10], [20, 20]), { reduction: 'minmax' });
  const judged = (texel, tolerance = 0) => verdictOn(level, [[texel]], { bounds: 'minmax', tolerance });
  const firstMismatches = [{ x: 0, y: 0, expected: [10, 20], actual: [0, 17] }];
  expect(judged([0, 99])).toMatchObject({ mismatches: 0, maxError: 0 });
  expect(judged([0, 17])).toMatchObject({ mismatches: 1, maxError: 3, firstMismatches });
  expect([2, 3].map((tolerance) => judged([0, 17], tolerance).mismatches)).toEqual([1, 0]);
});

test('NaN bounds nothing', () => {
  const level = halve(row('r32float', 1, 2), { reduction: 'min' });
  expect(verdictOn(level, [[NaN]], { bounds: 'min' }).mismatches).toBe(1);
});

test('every level is held to the source, so a conversion that rounded 2049 inward fails them all', () => {
  const base = convert(row('r32float', 2049, 0), 'r16float', { rounding: ['up'] });
  const levels = [base, halve(base, { reduction: 'max' })];
  const judged = (top) => {
    const stored = levels.map((level) => [level, image('r16float', [top, 0].slice(0, level.width))]);
    return verdicts(levels, stored, { bounds: 'max' }).map(({ mismatches }) => mismatches);
  };
  expect(judged(2050)).toEqual([0, 0]);
  expect(judged(2048)).toEqual([1, 1]);
});

test('a candidate that is its own source is held to its own level 0', () => {
  const source = row('r8unorm', 9, 9);
  const levels = [source, halve(source, { reduction: 'min' })];
  const terms = { bounds: 'min', candidate: [image('r8unorm', [9, 2]), image('r8unorm', [3])] };
  expect(verdicts(levels, [], terms)[1].mismatches).toBe(0);
  expect(verdicts(levels, [], { ...terms, ownSource: true })[1].mismatches).toBe(1);
});
