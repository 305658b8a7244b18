import { expect, test } from 'vitest';
import { FORMATS } from '../../../core/formats.ts';
import { difference, screenColors } from '../../../server/page/colors.ts';

test.each([
  ['rgba8unorm-srgb', {}, [3, 128, 250, 64], [3, 128, 250, 64]],
  ['rgba8unorm-srgb', { stops: -1, channels: 'rgb' }, [0, 255, 0, 64], [0, 188, 0, 255]],
  ['rgba8unorm-srgb', { channels: 'a' }, [1, 2, 3, 64], [64, 64, 64, 255]],
  ['rgba32float', { premultiplied: true }, [0.1, 0, 0.2, 0.2], [188, 0, 255, 51]],
  ['r32float', { stops: -3 }, [4], [188, 188, 188, 255]],
  ['rg8snorm', {}, [-127, 127], [0, 254, 0, 255]],
  ['rgba16uint', { stops: 8 }, [257, 0, 0, 0], [255, 0, 0, 255]],
  ['r32float', { range: [0.5, 1] }, [0.625], [64, 64, 64, 255]],
  ['r16unorm', { range: [7, 7] }, [7], [128, 128, 128, 255]],
  ['rgba8unorm', { cutoff: 0.5 }, [1, 2, 3, 127], [1, 2, 3, 0]],
  ['rgba8unorm', { cutoff: 0.5 }, [1, 2, 3, 128], [1, 2, 3, 255]],
  ['rgba32float', { cutoff: 0.7 }, [0, 0, 0, Math.fround(0.7)], [0, 0, 0, 255]],
  ['rg8unorm', { normals: true }, [204, 128], [204, 128, 229, 255]],
])('%s with %j shows %j as %j', (name, { premultiplied, ...look }, texel, expected) => {
  const colorOf = screenColors(
    { format: FORMATS[name], premultiplied },
    { stops: 0, channels: 'rgba', ...look },
  );
  expect([...Uint8ClampedArray.from(colorOf(texel))]).toEqual(expected);
});

test.each([
  ['rgba8unorm', 'rgba', [0, 51, 0, 255], [10, 0, 0, 255], 0.2],
  ['rgba8unorm', 'r', [0, 51, 0, 255], [0, 0, 0, 255], 0],
  ['rgba8unorm', 'rgba', [0, 51, 0, 0], [0, 0, 0, 0], 0],
  ['rgba8unorm', 'rgb', [0, 51, 0, 0], [0, 0, 0, 255], 0.2],
  ['rgba8unorm', 'rgba', [0, 0, 0, 0], [0, 0, 0, 51], 0.2],
  ['rgba16float', 'rgba', [100, 30, 0, 1], [100, 5, 0, 1], 0.25],
  ['rgba16float', 'rgba', [0, 0, 0, 1], [0, 0, 0, 1], 0],
])('in %s, the %s of %j and %j differ by %d', (name, channels, one, other, expected) => {
  expect(difference(FORMATS[name], channels, one, other)).toBe(expected);
});
