import { expect, test } from 'vitest';
import type { FormatName } from '../../../core/formats.ts';
import { writePng } from '../../../codecs/png/writer.ts';
import { noiseTexture } from '../../../fixtures/texture.ts';
import { storedPng } from '../../support/stored-png.ts';

test.each<[FormatName, number[], number[]]>([
  ['r8unorm', [7], [7, 7, 7, 255]],
  ['rg8unorm', [7, 8], [7, 8, 0, 255]],
  ['rgba8unorm', [7, 8, 9, 0], [7, 8, 9, 0]],
  ['bgra8unorm-srgb', [7, 8, 9, 1], [9, 8, 7, 1]],
  ['r16unorm', [1, 2], [1, 2]],
  ['rg16unorm', [1, 2, 3, 4], [1, 2, 3, 4, 0, 0, 255, 255]],
  ['rgba16unorm', [1, 2, 3, 4, 5, 6, 0, 0], [1, 2, 3, 4, 5, 6, 0, 0]],
])('%s keeps its values, from unaligned memory', async (format, bytes, expected) => {
  const texture = noiseTexture({ format, width: 1, height: 1 });
  texture.images[0][0].data = Uint8Array.of(99, ...bytes).subarray(1);
  const { pieces } = await writePng(texture);
  expect([...storedPng(Buffer.concat(pieces)).data]).toEqual(expected);
});
