import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { noise } from '../../../fixtures/content.ts';
import { encodePng, pngChunk, pngFile, type PngOptions } from '../../../fixtures/png.ts';
import { corpusFiles, hasCorpus } from '../../support/corpus.ts';
import { storedPng } from '../../support/stored-png.ts';
import { readPicture } from '../read-picture.ts';

async function expectStoredValues(file: Uint8Array, name = '') {
  const { image } = await readPicture(file);
  const { data, ...shape } = storedPng(file);
  expect(image, name).toMatchObject(shape);
  expect(Buffer.compare(image.data, data), name).toBe(0);
}

const row = (options: Omit<PngOptions, 'height'>) => readPicture(encodePng({ height: 1, ...options }));
const tagged = (chunks: PngOptions['chunks']) =>
  row({ width: 1, colorType: 'rgb', samples: [127, 127, 255], chunks });

describe.each([
  ['grey', [1, 2, 4, 8, 16]],
  ['palette', [1, 2, 4, 8]],
  ['grey-alpha', [8, 16]],
  ['rgb', [8, 16]],
  ['rgba', [8, 16]],
] as const)('%s', (colorType, depths) => {
  test.each(depths)('at %i bits, interlaced or not, with tRNS or not', async (depth) => {
    const samples = new Uint16Array(noise(26, 11).buffer).map((sample) => sample >> (16 - depth));
    const key = [...samples.subarray(0, colorType === 'rgb' ? 3 : 1)].flatMap((sample) => [
      sample >> 8,
      sample & 255,
    ]);
    const palette = colorType === 'palette' && { PLTE: noise(256, 1).subarray(0, 3 << depth) };
    const keyed = !colorType.endsWith('a') && { tRNS: palette ? [7, 200] : key };
    for (const chunks of [{ ...palette }, { ...palette, ...keyed }]) {
      for (const interlaced of [false, true]) {
        await expectStoredValues(
          encodePng({ width: 13, height: 11, samples, colorType, depth, interlaced, chunks }),
        );
      }
    }
  });
});

test.skipIf(!hasCorpus)('every PNG of the corpus gives its stored values', async () => {
  expect(corpusFiles('png')).not.toHaveLength(0);
  for (const path of corpusFiles('png')) await expectStoredValues(readFileSync(path), path);
});

test('16-bit grey keeps every bit, in one channel', async () => {
  const { info, values } = await row({ width: 2, colorType: 'grey', depth: 16, samples: [0x8000, 0x8002] });
  expect(info).toMatchObject({ format: 'r16unorm', hasAlpha: false });
  expect(values()).toEqual([0x8000, 0x8002]);
});

test('a palette takes its alpha from tRNS', async () => {
  const chunks = { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [0, 255] };
  const { info, values } = await row({ width: 2, colorType: 'palette', samples: [0, 1], chunks });
  expect(info.hasAlpha).toBe(true);
  expect(values()).toEqual([1, 2, 3, 0, 4, 5, 6, 255]);
});

test('grey keeps its alpha', async () => {
  expect((await row({ width: 1, colorType: 'grey-alpha', samples: [200, 50] })).values()).toEqual([
    200, 200, 200, 50,
  ]);
});

test.each([
  [{}, undefined],
  [{ sRGB: [0] }, 'srgb'],
  [{ gAMA: [0, 0, 0xb1, 0x8f] }, 'srgb'],
  [{ gAMA: [0, 1, 0x86, 0xa0] }, 'linear'],
  [{ gAMA: [0, 0, 0x80, 0] }, 'other'],
  [{ cICP: [1, 8, 0, 1], sRGB: [0] }, 'linear'],
])('the tags %j are reported as %s and not applied', async (chunks, transfer) => {
  const { info, values } = await tagged(chunks);
  expect(info.taggedTransfer).toBe(transfer);
  expect(values()).toEqual([127, 127, 255, 255]);
});

test('a malformed profile does not stop the texels being read', async () => {
  const { values } = await tagged({ iCCP: [65, 0, 0, ...deflateSync(Buffer.alloc(200))] });
  expect(values()).toEqual([127, 127, 255, 255]);
});

test('many text chunks are no obstacle', async () => {
  const file = encodePng({ width: 1, height: 1, samples: [1, 2, 3, 4] });
  const texts = Array.from({ length: 80 }, (_, i) => pngChunk('tEXt', Buffer.from(`key${i}\0text`)));
  const { values } = await readPicture(Buffer.concat([file.subarray(0, 33), ...texts, file.subarray(33)]));
  expect(values()).toEqual([1, 2, 3, 4]);
});

test('an animation warns', async () => {
  expect((await tagged({ acTL: [0, 0, 0, 2, 0, 0, 0, 0] })).warnings).toEqual(['frames-ignored']);
});

test('a header that claims 100000² is over the limit', async () => {
  const file = pngFile({ width: 100_000, height: 100_000 }, new Uint8Array(8));
  await expect(readPicture(file)).rejects.toMatchObject({ code: 'over-limit' });
});

test("Apple's variant is refused by name", async () => {
  const file = encodePng({ width: 1, height: 1, samples: [1, 2, 3, 4] });
  const variant = Buffer.concat([file.subarray(0, 8), pngChunk('CgBI', [80, 0, 32, 6]), file.subarray(8)]);
  await expect(readPicture(variant)).rejects.toMatchObject({
    code: 'unsupported-file',
    message: expect.stringContaining('CgBI'),
  });
});

test('too few rows are a broken file', async () => {
  const file = pngFile({ width: 4, height: 4 }, new Uint8Array(3 * 17));
  await expect(readPicture(file)).rejects.toMatchObject({ code: 'broken-file' });
});

test('no changed byte gives other texels', async () => {
  const file = encodePng({ width: 6, height: 6, samples: noise(6, 6) });
  for (let offset = 24; offset < file.length; offset++) {
    const damaged = Buffer.from(file);
    damaged[offset] ^= 1;
    const outcome = await readPicture(damaged).then(
      ({ image }) => (Buffer.compare(image.data, noise(6, 6)) === 0 ? 'intact' : 'misread'),
      (error) => error.code,
    );
    expect(['intact', 'broken-file'], `byte ${offset}`).toContain(outcome);
  }
});
