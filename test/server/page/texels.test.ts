import { expect, test } from 'vitest';
import { TEXEL_FORMAT_NAMES, FORMATS } from '../../../core/formats.ts';
import { noise } from '../../../fixtures/content.ts';
import { texelReader } from '../../../oracle/texels.ts';
import { rangeOf, texelAt } from '../../../server/page/texels.ts';

test.each(TEXEL_FORMAT_NAMES)('the page reads %s as the oracle does', (name) => {
  const format = FORMATS[name];
  const data = noise(16 * format.bytes, 2);
  const picture = { format, width: 16, height: 8, data: new DataView(data.buffer) };
  const read = texelReader({ ...picture, format: name, data });
  const places = Array.from({ length: 128 }, (_, index) => [index % 16, index >> 4]);
  // The page shows the lowest snorm code as it is stored.
  const lowest = format.encoding === 'snorm' ? 1 - 2 ** (format.bits[0] - 1) : -Infinity;
  const texels = places.map(([x, y]) => texelAt(picture, 16 * y + x).map((value) => Math.max(value, lowest)));
  expect(texels).toEqual(places.map(([x, y]) => read(x, y)));
});

test('a range takes in every layer, and leaves out alpha, NaN and Inf', () => {
  const { buffer } = Float32Array.of(0.5, NaN, Infinity, 9, 0.25, 0.75, -Infinity, -9);
  const picture = { format: FORMATS.rgba32float, width: 1, height: 1, layers: 2, data: new DataView(buffer) };
  expect(rangeOf(picture)).toEqual([0.25, 0.75]);
});
