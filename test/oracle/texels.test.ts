import { expect, test } from 'vitest';
import { texelReader } from '../../oracle/texels.ts';
import { image } from './small-steps.ts';

const bytes = (...values) => Uint8Array.from(values);
const shorts = (...values) => new Uint8Array(Uint16Array.from(values).buffer);
const words = (...values) => new Uint8Array(Uint32Array.from(values).buffer);
const read = (format, data) => texelReader({ format, width: 1, height: 1, data })(0, 0);

test.each([
  ['rgba8unorm', [1, 2, 3, 4], bytes(1, 2, 3, 4)],
  ['bgra8unorm', [1, 2, 3, 4], bytes(3, 2, 1, 4)],
  ['rg8sint', [-128, -1], bytes(0x80, 0xff)],
  ['r16unorm', [0x1234], bytes(0x34, 0x12)],
  ['rg16snorm', [-32767, 32767], shorts(0x8001, 0x7fff)],
  ['r32uint', [2 ** 32 - 1], words(0xffffffff)],
  ['r32sint', [-(2 ** 31)], words(0x80000000)],
  ['rgba32float', [1, -2.5, 2 ** -149, NaN], words(0x3f800000, 0xc0200000, 1, 0x7fc00000)],
  // A sign, five bits of exponent with a bias of 15, and ten of fraction.
  ['rgba16float', [1, -2.5, 65504, -0], shorts(0x3c00, 0xc100, 0x7bff, 0x8000)],
  ['rgba16float', [2 ** -24, 2 ** -14, -Infinity, NaN], shorts(1, 0x0400, 0xfc00, 0x7e00)],
  ['rgb10a2unorm', [1, 2, 1023, 2], words(0b10_1111111111_0000000010_0000000001)],
  // Blue is 1.5 × 2⁻¹, green 1.25 × 2¹ and red 1 × 2⁰: each an exponent, then a fraction.
  ['rg11b10ufloat', [1, 2.5, 0.75], words(0b01110_10000_10000_010000_01111_000000)],
  ['rg11b10ufloat', [2 ** -20, Infinity, 64512], words(0b11110_11111_11111_000000_00000_000001)],
  // The exponent 16 makes a step 2^(16 − 15 − 9) = 1/256.
  ['rgb9e5ufloat', [1, 0.5, 3 / 256], words(0b10000_000000011_010000000_100000000)],
  ['rgb9e5ufloat', [65408, 65408, 65408], words(0xffffffff)],
])('%s holds %o in the bits that the format defines', (format, texel, data) => {
  expect(image(format, [texel]).data).toEqual(data);
  expect(read(format, data)).toEqual(texel);
});

test('the snorm code −128 means −1, as −127 does', () => {
  expect(read('rg8snorm', bytes(0x80, 0x81))).toEqual([-127, -127]);
});

test('rows run from the top, and may start anywhere in a buffer', () => {
  const data = bytes(9, 1, 2, 3, 4, 5, 6).subarray(1);
  expect(image('r8uint', [1, 2, 3], [4, 5, 6]).data).toEqual(data);
  expect(texelReader({ format: 'r8uint', width: 3, height: 2, data })(1, 1)).toEqual([5]);
});
