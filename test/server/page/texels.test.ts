import { expect, test } from 'vitest';
import { TEXEL_FORMAT_NAMES, FORMATS } from '../../../core/formats.ts';
import { noise } from '../../../fixtures/content.ts';
import { texelReader } from '../../../oracle/texels.ts';
import { screenColors, texelAt } from '../../../server/page/texels.ts';

test.each(TEXEL_FORMAT_NAMES)('the page reads %s as the oracle does', (name) => {
  const format = FORMATS[name];
  const data = noise(16 * format.bytes, 2);
  const picture = { format, width: 16, height: 8, data: new DataView(data.buffer) };
  const read = texelReader({ ...picture, format: name, data });
  const places = Array.from({ length: 128 }, (_, index) => [index % 16, index >> 4]);
  // The page shows the lowest snorm code as it is stored.
  const lowest = format.encoding === 'snorm' ? 1 - 2 ** (format.bits[0] - 1) : -Infinity;
  const texels = places.map(([x, y]) => texelAt(picture, x, y).map((value) => Math.max(value, lowest)));
  expect(texels).toEqual(places.map(([x, y]) => read(x, y)));
});

test.each([
  ['rgba8unorm-srgb', {}, [3, 128, 250, 64], [3, 128, 250, 64]],
  ['rgba8unorm-srgb', { stops: -1, channels: 'rgb' }, [0, 255, 0, 64], [0, 188, 0, 255]],
  ['rgba8unorm-srgb', { channels: 'a' }, [1, 2, 3, 64], [64, 64, 64, 255]],
  ['rgba32float', { premultiplied: true }, [0.1, 0, 0.2, 0.2], [188, 0, 255, 51]],
  ['r32float', { stops: -3 }, [4], [188, 188, 188, 255]],
  ['rg8snorm', {}, [-127, 127], [0, 254, 0, 255]],
  ['rgba16uint', { stops: 8 }, [257, 0, 0, 0], [255, 0, 0, 255]],
])('%s with %j shows %j as %j', (name, { premultiplied, ...look }, texel, expected) => {
  const colorOf = screenColors(
    { format: FORMATS[name], premultiplied },
    { stops: 0, channels: 'rgba', ...look },
  );
  expect([...Uint8ClampedArray.from(colorOf(texel))]).toEqual(expected);
});
