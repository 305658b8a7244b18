import { describe, test } from 'vitest';
import { expectMargin, expectTexels, halve, row, step } from './small-steps.ts';

describe('normals', () => {
  const RULE = { signedInput: true, signedOutput: true, flipY: false, rebuildZ: false, renormalize: true };
  const mean = (input, format, rule = {}) => halve(input, { format, normals: { ...RULE, ...rule } });
  const { SQRT1_2 } = Math;

  test.each([
    ['the mean of +Y and +Z has length 1', {}, [0, SQRT1_2, SQRT1_2, 0.5]],
    ['without renormalize it stays short', { renormalize: false }, [0, 0.5, 0.5, 0.5]],
    ['flipY negates Y', { flipY: true }, [0, -SQRT1_2, SQRT1_2, 0.5]],
    ['unsigned output is (v + 1) / 2', { signedOutput: false, renormalize: false }, [0.5, 0.75, 0.75, 0.5]],
  ])('%s', (_, rule, normal) => {
    expectTexels(mean(row('rgba32float', [0, 1, 0, 1], [0, 0, 1, 0]), 'rgba32float', rule), normal);
  });

  test('unsigned 204 and 51 are ±0.6, or ±76.2 signed codes', () => {
    const input = row('rgba8unorm', [204, 51, 255, 255]);
    expectTexels(mean(input, 'rgba8snorm', { signedInput: false, renormalize: false }), [76, -76, 127, 127]);
  });

  test('normals that cancel become +Z', () => {
    expectTexels(mean(row('rgba32float', [1, 0, 0, 1], [-1, 0, 0, 1]), 'rgba32float'), [0, 0, 1, 1]);
  });

  test('Z is rebuilt before the mean, as √(1 − ¼ − ¼) and 0', () => {
    const input = row('rg32float', [0.5, 0.5], [1, 1]);
    const rule = { rebuildZ: true, renormalize: false };
    expectTexels(mean(input, 'rgba32float', rule), [0.75, 0.75, SQRT1_2 / 2, 1]);
  });

  test('a normal of two taps may be 4 × (2 + 11) u + 9 u off', () => {
    expectMargin(mean(row('rgba32float', [1, 0, 0, 1], [1, 0, 0, 1]), 'rgba32float'), 61);
  });
});

// Roughness⁴ grows by 2 (1 − r²) / (3r − r³), where r is the length of the mean normal.
test.each([
  ['1 adds nothing', [0, 0, 1, 1], [0, 153]],
  // 255 × ⁴√0.3814 = 200.4, and 255 × ⁴√(0.6⁴ + 0.3814) = 215.6.
  ['0.8 adds 0.72 / 1.888 = 0.3814', [0, 0.48, 0.64, 1], [200, 216]],
  ['0.5 adds 12 / 11, which saturates', [0.5, 0, 0, 1], [255, 255]],
  ['0 saturates', [0, 0, 0, 1], [255, 255]],
])('roughness, in the named channels only: a mean normal of length %s', (_, normal, [green, blue]) => {
  const level = row('rgba8unorm', [10, 0, 153, 20]);
  const inputs = [level, row('rgba32float', normal)];
  expectTexels(step('roughness', level, { inputs, channels: [1, 2] }), [10, green, blue, 20]);
});
