import { describe, expect, test } from 'vitest';
import { powerCurve, TRANSFERS } from '../../core/color/curve.ts';
import { SPACES, withCurve } from '../../core/color/space.ts';
import { expectMargin, expectTexels, row, step, countsOf } from './small-steps.ts';

const linear = (...toXyz) => withCurve({ toXyz }, TRANSFERS.linear);
const XYZ = linear([1, 0, 0], [0, 1, 0], [0, 0, 1]);
/** X = ½ R + ½ G, Y = ¾ G + ¼ B, and Z = B. */
const MIXED = linear([0.5, 0.5, 0], [0, 0.75, 0.25], [0, 0, 1]);

const color = (input, format, fields = {}) => step('color', input, { format, from: XYZ, to: XYZ, ...fields });
const light = (...texels) => row('rgba32float', ...texels);

describe('the matrix', () => {
  test.each([
    ['leads to XYZ', { from: MIXED }, [1, 2, 6, 1], [1.5, 3, 6, 1]],
    ['leads back from XYZ', { to: MIXED }, [1.5, 3, 6, 1], [1, 2, 6, 1]],
    ['may give a negative float', { to: MIXED }, [0, 3, 0, 1], [-4, 4, 0, 1]],
    ['gives Y for grey', { from: MIXED, to: { ...XYZ, grey: true } }, [1, 2, 6, 1], [3, 3, 3, 1]],
    ['keeps NaN in its channel', { from: MIXED }, [1, NaN, 6, 1], [0.5, NaN, 6, 1]],
    ['takes Inf as 65504', { from: MIXED, makeFinite: true }, [NaN, Infinity, 0, 1], [32752, 49128, 0, 1]],
    ['takes no more than 2⁸⁰', {}, [2 ** 100, 0, 0, 1], [2 ** 80, 0, 0, 1]],
  ])('%s', (_, fields, texel, converted) => {
    expectTexels(color(light(texel), 'rgba32float', fields), converted);
  });

  test('is clipped channel by channel: (−0.8, 1.2, 0.4) becomes (0, 1, 0.4)', () => {
    expectTexels(color(row('rgba8unorm', [51, 255, 102, 7]), 'rgba8unorm', { to: MIXED }), [0, 255, 102, 7]);
  });

  test("makes sRGB's red (0.8225, 0.0332, 0.0171) in Display P3, which encodes as (234, 51, 35)", () => {
    const spaces = { from: SPACES.srgb, to: SPACES['display-p3'] };
    expectTexels(color(row('rgba8unorm', [255, 0, 0, 255]), 'rgba8unorm', spaces), [234, 51, 35, 255]);
  });

  test('may leave light 12 u off', () => {
    expectMargin(color(light([1, 0, 0, 1]), 'rgba32float'), 12);
  });
});

describe('curves', () => {
  // The codes 51, 153 and 204 are 0.2, 0.6 and 0.8.
  test.each([
    ['a square', powerCurve(2), [0.04, 0.36, 0.64]],
    ['straight lines through 0, ¼ and 1', [0, 0.25, 1], [0.1, 0.4, 0.7]],
    [
      'x / 4 + 0.01, then (x / 2 + 0.2)² + 0.1 from ½ up',
      { g: 2, a: 0.5, b: 0.2, c: 0.25, d: 0.5, e: 0.1, f: 0.01 },
      [0.06, 0.35, 0.46],
    ],
  ])('%s leads from codes to light, and back', (_, curve, rgb) => {
    const space = withCurve(XYZ, curve);
    const codes = [51, 153, 204, 51];
    expectTexels(color(row('rgba8unorm', codes), 'rgba32float', { from: space }), [...rgb, 0.2]);
    expectTexels(color(light([...rgb, 0.2]), 'rgba8unorm', { to: space }), codes);
  });

  test('each channel has its own, and one channel is read as grey', () => {
    const from = { ...XYZ, curves: [1, 2, 3].map(powerCurve) };
    expectTexels(color(row('r8unorm', 51), 'rgba32float', { from }), [0.2, 0.04, 0.008, 1]);
  });

  test('a float is linear, unless it is encoded: then ½ is the 16-bit code 32768', () => {
    const [input, from] = [light([0.5, 2, -1, 1]), withCurve(XYZ, powerCurve(2))];
    expectTexels(color(input, 'rgba32float', { from }), [0.5, 2, -1, 1]);
    expectTexels(color(input, 'rgba32float', { from, encodedFloats: true }), [(32768 / 65535) ** 2, 1, 0, 1]);
  });
});

// An alpha of ¼ is 63.75 codes.
test.each([
  ['unpremultiply divides, then clips', { unpremultiply: true }, 0.25, [102, 255, 255, 64]],
  ['premultiply clips, then multiplies', { premultiply: true }, 0.25, [6, 32, 64, 64]],
  ['both clip at alpha', { unpremultiply: true, premultiply: true }, 0.25, [26, 64, 64, 64]],
  ['both leave light without coverage', { unpremultiply: true, premultiply: true }, 0, [26, 128, 255, 0]],
  // 0.025 + ¾ × 1 = 0.775, and 0.125 + ¾ × 0.1 = 0.2.
  ['a background fills the rest', { premultiply: true, background: [1, 0.1, 0] }, 0.25, [198, 51, 64, 255]],
])('with the light (0.1, 0.5, 2), %s', (_, fields, alpha, codes) => {
  expectTexels(color(light([0.1, 0.5, 2, alpha]), 'rgba8unorm', fields), codes);
});

test('the counts counts floats that are not finite or over range, and no clipped codes', () => {
  const floats = light([NaN, NaN, 9, 1], [0, Infinity, NaN, 1], [1.01, 0, 0, 1], [1.0001, 0, 0, 1]);
  expect(countsOf(color(floats, 'rgba8unorm'))).toMatchObject({ nan: 2, infinite: 1, clamped: 1 });
  expect(countsOf(color(row('rgba8unorm', [0, 255, 0, 255]), 'rgba8unorm', { to: MIXED })).clamped).toBe(0);
});
