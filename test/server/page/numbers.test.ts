import { expect, test } from 'vitest';
import { bytesText, figure } from '../../../server/page/numbers.ts';

test.each([
  [188 / 255, '0.73725'],
  [Math.fround(0.99997), '0.99997'],
  [1 - 2 ** -24, '0.99999994'],
  [-1 - 2 ** -23, '-1.00000012'],
  [2 ** -16, '1.5259e-5'],
  [2 ** 32 - 1, '4294967295'],
  [0, '0'],
  [NaN, 'NaN'],
])('%d is written as %s', (value, text) => {
  expect(figure(value)).toBe(text);
});

test('bytes are written with three digits', () => {
  expect([1, 999, 41_509, 999_600].map(bytesText)).toEqual(['1 byte', '999 bytes', '41.5 kB', '1 MB']);
});
