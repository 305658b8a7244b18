import { expect, test } from 'vitest';
import { sourceStep } from '../../../core/steps/step.ts';
import { costOf } from '../../../engine/kernels/cost.ts';
import { lower, NO_FUSION } from '../../../engine/kernels/lower.ts';
import { packRows } from '../../../engine/kernels/shared/bands.ts';
import { passCost } from '../../../engine/kernels/shared/pass.ts';
import { twinOf } from '../../../engine/kernels/shared/twin-bands.ts';
import { chainOf } from '../../support/backends.ts';

const shape = (format, side) => ({ format, width: side, height: side }) as any;

test("a plan's cost is that of its twins, and follows the texels", () => {
  const levels = chainOf(shape('rgba16float', 1024));
  const passes = lower(levels, NO_FUSION);
  expect(costOf(levels)).toBe(passes.reduce((sum, pass) => sum + passCost(twinOf(pass)), 0));
  expect(costOf(chainOf(shape('rgba16float', 2048))) / costOf(levels)).toBeCloseTo(4, 3);
});

test('fused halving costs less than the general kernel, and that less than a wide filter', () => {
  const levels = chainOf(shape('rgba8unorm', 1024));
  const wide = chainOf(shape('rgba8unorm', 1024), { filter: 'lanczos3' });
  expect(costOf(levels)).toBeLessThan(costOf(levels, NO_FUSION));
  expect(2 * costOf(levels, NO_FUSION)).toBeLessThan(costOf(wide));
});

test('host steps cost nothing, and the kernels before them count', () => {
  const [, half] = chainOf(shape('rgba8unorm', 64));
  const bled = { ...shape('rgba8unorm', 32), kind: 'bleed', inputs: [half] };
  expect(costOf([bled])).toBe(costOf([half]));
  expect(costOf([sourceStep(half)])).toBe(0);
});

test('costing a plan builds no tables', () => {
  // Its tap tables would not fit in memory.
  const levels = chainOf(shape('rgba16float', 2 ** 30), { filter: 'kaiser' });
  expect(costOf(levels)).toBeGreaterThan(2 ** 60);
});

test('rows are packed as ascending runs, each row once', () => {
  const { sourceRows, places } = packRows([7, 0, 1, 6, 1, 3], 8);
  expect(sourceRows.map(({ first, count }) => `${first}+${count}`)).toEqual(['0+2', '3+1', '6+2']);
  expect([0, 1, 3, 6, 7].map((row) => places[row])).toEqual([0, 1, 2, 3, 4]);
});
