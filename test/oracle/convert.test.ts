import { describe, expect, test } from 'vitest';
import { convert, expectMargin, expectTexels, row, countsOf } from './small-steps.ts';

test.each([
  ['r8unorm', 'r16unorm', 'multiplies by 257', [1, 128, 255], [257, 32896, 65535]],
  ['r16unorm', 'r8unorm', 'divides by 257', [128, 129, 65535], [0, 1, 255]],
  ['r8unorm', 'r32float', 'divides by 255', [51, 255], [0.2, 1]],
  ['r8snorm', 'r32float', 'divides by 127', [-127, 1], [-1, 1 / 127]],
  ['r8snorm', 'r8unorm', 'makes 64 × 255 / 127 = 128.504', [64, 127, -5], [129, 255, 0]],
  ['r32float', 'r8unorm', 'multiplies by 255, and saturates', [0.25, 0.5, 2, -1], [64, 128, 255, 0]],
  ['r16uint', 'r8unorm', 'keeps codes', [7, 300], [7, 255]],
  ['r8unorm', 'r16uint', 'keeps codes', [7, 255], [7, 255]],
  ['r8uint', 'r32float', 'keeps values', [200], [200]],
  ['r32float', 'r8sint', 'keeps values', [2.5, -3.5], [2, -4]],
])('%s to %s %s', (from, to, _, texels, converted) => {
  expectTexels(convert(row(from, ...texels), to), ...converted);
});

test('channels come from the input or are constant, and one is 1 in an integer format', () => {
  const input = row('rgba8unorm', [10, 20, 30, 40]);
  const channels = [3, 'zero', 'one', 0];
  expectTexels(convert(input, 'rgba8unorm', { channels }), [40, 0, 255, 10]);
  expectTexels(convert(input, 'rgba8uint', { channels }), [40, 0, 1, 10]);
});

describe('sRGB', () => {
  test('colour is decoded, and alpha is not', () => {
    // 10 is on the straight part: 10 × 257 / 12.92 = 198.9. 128 means 0.21586, which is 14146.4 codes.
    const input = row('rgba8unorm', [10, 128, 255, 128]);
    expectTexels(convert(input, 'rgba16unorm', { decodeSrgb: true }), [199, 14146, 65535, 128 * 257]);
  });

  test('colour is encoded, and alpha is not', () => {
    // 255 × 12.92 × 0.002 = 6.59. 255 × (1.055 v^(1/2.4) − 0.055) is 117.65 at 0.18, and 187.52 at 0.5.
    expectTexels(convert(row('rgba32float', [0.002, 0.18, 0.5, 0.5]), 'rgba8unorm-srgb'), [7, 118, 188, 128]);
  });
});

describe('alpha', () => {
  test.each([
    ['premultiply', 'by 51 / 255 = ⅕', 'rgba8unorm', [200, 100, 50, 51], [40, 20, 10, 51]],
    ['unpremultiply', 'by ⅕, which saturates', 'rgba8unorm', [40, 20, 60, 51], [200, 100, 255, 51]],
    ['unpremultiply', 'leaves light that has no coverage', 'rgba8unorm', [40, 20, 10, 0], [40, 20, 10, 0]],
    ['premultiply', 'counts an alpha over 1 as 1', 'rgba32float', [1, 2, 3, 4], [1, 2, 3, 4]],
    ['premultiply', 'counts an alpha of 2⁻³³ as 0', 'rgba32float', [1, 2, 3, 2 ** -33], [0, 0, 0, 2 ** -33]],
  ])('%s %s', (alpha, _, format, texel, converted) => {
    expectTexels(convert(row(format, texel), format, { alpha }), converted);
  });

  test('light is multiplied, not codes: 128 / 255 of white encodes as 187.8', () => {
    const white = row('rgba8unorm-srgb', [255, 255, 255, 128]);
    const fields = { decodeSrgb: true, alpha: 'premultiply' };
    expectTexels(convert(white, white.format, fields), [188, 188, 188, 128]);
  });

  test('a format without alpha is still multiplied by it', () => {
    expectTexels(convert(row('rgba8unorm', [200, 0, 0, 51]), 'r8unorm', { alpha: 'premultiply' }), 40);
  });

  test('a multiplied float may be 3 u off, and a copied one may not be off at all', () => {
    const input = row('rgba32float', [2, 0, 0, 0.5]);
    expectMargin(convert(input, input.format, { alpha: 'premultiply' }), 3);
    expectMargin(convert(input, input.format), 0);
  });
});

describe('what a format cannot hold', () => {
  const wild = row('rgba32float', [NaN, Infinity, -Infinity, 1e5]);

  test('NaN and Inf are kept unless they are made finite, and a finite value saturates', () => {
    expectTexels(convert(wild, 'rgba16float'), [NaN, Infinity, -Infinity, 65504]);
    expectTexels(convert(wild, 'rgba32float', { makeFinite: true }), [0, 65504, -65504, 1e5]);
  });

  test('each channel rounds its own way, and NaN becomes the infinity on that side', () => {
    const input = row('rgba32float', [2051, 2049, NaN, NaN]);
    const rounding = ['down', 'up', 'down', 'up'];
    expectTexels(convert(input, 'rgba16float', { rounding }), [2050, 2050, -Infinity, Infinity]);
  });

  test('the counts counts texels, not channels', () => {
    const input = row('rg32float', [NaN, NaN], [NaN, Infinity], [1e5, 1e5], [-1e5, 0], [NaN, 65504]);
    const counts = { nan: 3, infinite: 1, clamped: 2, maxRelativeError: 0 };
    expect(countsOf(convert(input, 'rg16float'))).toEqual(counts);
  });

  test("the error is relative to the texel's largest channel, and leaves out clamped texels", () => {
    // Beside 256 the step is 1, so ¼ is lost.
    const input = row('rgba32float', [256, 0.25, 0, 1], [1, 1, 1, 1], [1e6, 0, 0, 1]);
    const counts = { nan: 0, infinite: 0, clamped: 1, maxRelativeError: 0.25 / 256 };
    expect(countsOf(convert(input, 'rgb9e5ufloat', { measure: true }))).toEqual(counts);
  });
});
