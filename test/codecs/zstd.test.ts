import { createHash } from 'node:crypto';
import { decompress } from '@bokuweb/zstd-wasm';
import { expect, test } from 'vitest';
import { compressZstd } from '../../codecs/zstd.ts';
import { noise } from '../../fixtures/content.ts';

const layers = [1, 2].map((seed) => noise(64, 64, seed).map((byte) => byte & 7));

test.each([1, 22])('level %i holds all the layers', async (level) => {
  const frame = await compressZstd(layers, level);
  expect(frame.length).toBeLessThan(layers[0].length);
  expect(Buffer.from(decompress(frame))).toEqual(Buffer.concat(layers));
});

test('the bytes stay the same, since recipes promise them', async () => {
  expect(
    createHash('sha256')
      .update(await compressZstd(layers, 3))
      .digest('hex'),
  ).toMatchInlineSnapshot(`"7f5c0cca652edb6a1195daedadbfe2ecfcf835436277dc5de2662de22e57f761"`);
});

test('a level that cannot fit is refused before any work', async () => {
  const many = Array.from({ length: 32768 }, () => layers[0]);
  await expect(compressZstd([...many, ...many], 3)).rejects.toMatchObject({ code: 'over-limit' });
});
