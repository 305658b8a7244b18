import { expect, test } from 'vitest';
import { writeKtx2 } from '../../codecs/ktx2/writer.ts';
import { noiseTexture } from '../../fixtures/texture.ts';
import { decodeBlocks } from '../../oracle/blocks/decode.ts';
import { readPicture } from '../codecs/read-picture.ts';
import { texelsOf } from '../support/backends.ts';
import { workspace } from './built-cli.ts';

async function extracted(header, flags = '') {
  const texture = noiseTexture(header);
  const { run, read } = workspace({
    't.ktx2': Buffer.concat((await writeKtx2(texture, { metadata: {} })).pieces),
  });
  const { stdout, status } = await run(`extract t.ktx2 --out-dir out --json ${flags}`);
  const { files, error, warnings } = JSON.parse(stdout);
  const texels = await Promise.all(
    (files ?? []).map(async ({ output }) => texelsOf((await readPicture(read(output))).image)),
  );
  return {
    status,
    warnings,
    error,
    texels,
    names: files?.map(({ output }) => output.slice(4)),
    stored: header.format?.startsWith('bc') ? [] : texture.images.flat().map(texelsOf),
  };
}

test.each([
  [{ format: 'rgba8unorm-srgb', premultiplied: true }, 1, 't.png'],
  [{ format: 'rgba16uint', layers: 2, array: true, levelCount: 2 }, 4, 't_level1_layer1.png'],
  [{ format: 'rgba16float', height: 5, layers: 12, cube: true, array: true }, 12, 't_layer1_face5.exr'],
  [{ format: 'r16unorm', depth: 11, levelCount: 2 }, 16, 't_level1_slice04.png'],
  [{ format: 'r8sint' }, 1, 't.exr'],
])('%j gives %i files with the stored values, the last being %s', async (header, count, last) => {
  const { names, texels, stored } = await extracted(header);
  expect([names.length, names.at(-1), names]).toEqual([count, last, names.toSorted()]);
  expect(texels).toEqual(stored);
});

test('blocks are decoded', async () => {
  const texture = noiseTexture({ format: 'bc1-rgba-unorm', depth: 2 });
  const { texels } = await extracted(texture);
  expect(texels).toEqual(texture.images[0].map((blocks) => texelsOf(decodeBlocks(blocks, 'rgba8unorm'))));
});

test('one image can be chosen, and its top row comes first', async () => {
  const { names, texels, stored } = await extracted(
    { width: 1, height: 4, depth: 4, levelCount: 2, bottomUp: true },
    '--only-level 1 --only-layer 1',
  );
  expect([names, texels]).toEqual([['t_level1_slice1.png'], [stored[5].toReversed()]]);
  expect(await extracted({}, '--only-layer 1')).toMatchObject({ status: 2, error: { code: 'bad-option' } });
});

test('values that PNG cannot hold get a remedy that extract has', async () => {
  const { warnings } = await extracted({ format: 'rg8snorm' }, '--container png');
  expect(warnings).toEqual([
    { code: 'clamped', message: expect.stringMatching(/; give container=exr to keep them$/) },
  ]);
});
