import { expect, test } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { quantize } from '../../oracle/rounding.ts';

test.each([
  ['r8unorm', 'ties go to even', [0.5, 1.5, 2.5, 2.501], [0, 2, 2, 3]],
  ['r8unorm', 'saturates, and has no NaN', [-1, 300, Infinity, NaN], [0, 255, 255, 0]],
  ['r8snorm', 'ends at ±127', [-200, 200], [-127, 127]],
  ['r8sint', 'ends at −128, and negative ties go to even', [-200, -1.5, -2.5], [-128, -2, -2]],
  ['r32uint', 'ends at 2³² − 1', [2 ** 32], [2 ** 32 - 1]],
  ['r16float', 'steps by 2 from 2048, with ties to even', [2049, 2051, -2049.1], [2048, 2052, -2050]],
  ['r16float', 'steps by 2⁻¹² from ¼', [1 / 3], [1365 / 4096]],
  ['r16float', 'has denormals in steps of 2⁻²⁴', [2 ** -25, 3 * 2 ** -25], [0, 2 * 2 ** -24]],
  ['r16float', 'saturates at 2047 × 32', [65520, -1e6], [65504, -65504]],
  ['r16float', 'keeps NaN and Inf', [NaN, Infinity, -Infinity], [NaN, Infinity, -Infinity]],
  ['r32float', 'steps by 2 from 2²⁴', [2 ** 24 + 1, 2 ** 24 + 3], [2 ** 24, 2 ** 24 + 4]],
  ['r32float', 'has denormals in steps of 2⁻¹⁴⁹', [2 ** -150, 3 * 2 ** -150], [0, 2 * 2 ** -149]],
  ['r32float', 'saturates at (2²⁴ − 1) × 2¹⁰⁴', [1e39], [(2 ** 24 - 1) * 2 ** 104]],
])('%s %s', (format, _, values, stored) => {
  expect(values.flatMap((value) => quantize(FORMATS[format], [value]))).toEqual(stored);
});

test.each([
  ['r8sint', 1.1, 1, 2],
  ['r8sint', -1.1, -2, -1],
  ['r16float', 2050, 2050, 2050],
  ['r16float', 2048.1, 2048, 2050],
  ['r16float', -2048.1, -2050, -2048],
  ['r16float', 1e-30, 0, 2 ** -24],
  ['r16float', 65505, 65504, Infinity],
  ['r16float', -65505, -Infinity, -65504],
])('%s rounds %d down to %d and up to %d', (format, value, down, up) => {
  expect(quantize(FORMATS[format], [value], ['down'])).toEqual([down]);
  expect(quantize(FORMATS[format], [value], ['up'])).toEqual([up]);
});

// Red and green have 6 bits of fraction, and blue has 5.
test.each([
  ['40000 is 78.1 × 512 and 39.1 × 1024', [40000, 40000, 40000], [39936, 39936, 39936]],
  ['from 128, steps are 2, 2 and 4, with ties to even', [129, 131, 130], [128, 132, 128]],
  ['1e-5 is 10.49 × 2⁻²⁰ and 5.24 × 2⁻¹⁹', [1e-5, 0, 1e-5], [10 * 2 ** -20, 0, 5 * 2 ** -19]],
  ['the ends are 0, 127 × 512 and 63 × 1024', [-1, 1e6, 1e6], [0, 65024, 64512]],
])('rg11b10: %s', (_, texel, stored) => {
  expect(quantize(FORMATS.rg11b10ufloat, texel)).toEqual(stored);
});

// The largest channel sets the step, so that it takes 9 bits.
test.each([
  ['40000 is 312.5 × 128, and ties go up', [40000, 64, 63], [40064, 128, 0]],
  ['511.4 rounds to 511 steps of 1', [1, 511.4, 2.9], [1, 511, 3]],
  ['511.5 would round to 512, so the step is 2', [1, 511.5, 2.9], [2, 512, 2]],
  ['1e-5 is 167.8 of the least step, 2⁻²⁴', [0, 0, 1e-5], [0, 0, 168 * 2 ** -24]],
  ['the ends are 0 and 511 × 128, and NaN is 0', [-1, 1e6, NaN], [0, 65408, 0]],
])('rgb9e5: %s', (_, texel, stored) => {
  expect(quantize(FORMATS.rgb9e5ufloat, texel)).toEqual(stored);
});
