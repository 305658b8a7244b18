import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  ALPHA_PROPERTY,
  av1Items,
  avifBox,
  codePointsProperty,
  cropProperty,
  encodeAvif,
  sizeProperty,
  withNarrowStream,
} from '../../../fixtures/avif.ts';
import { CORPUS, hasCorpus } from '../../support/corpus.ts';
import { faultsUnderMutation } from '../mutations.ts';
import { readPicture } from '../read-picture.ts';

const RGB = codePointsProperty(1, 13, 0, true);
const NARROW_GREY = codePointsProperty(1, 13, 6, false);
const adding = (item, ...properties) => ({ ...item, properties: [...item.properties, ...properties] });
const asAlpha = (item, ...properties) => ({
  ...adding(item, ALPHA_PROPERTY, ...properties),
  references: { auxl: [1] },
});
/** Its red, green, blue and alpha are all the given codes. */
const itemsOf = (width, codes, bits?) =>
  av1Items(
    width,
    codes.flatMap((code) => [code, code, code, code]),
    bits,
  );
const texels = (colors, alphas = colors) =>
  colors.flatMap((code, index) => [code, code, code, alphas[index]]);

async function read(items, options?) {
  const { values, info } = await readPicture(encodeAvif(items), options);
  return [values(), info.revisions];
}

describe.each([8, 10, 12] as const)('narrow range at %i bits', (bits) => {
  const codes = [4, 16, 89, 235, 250].map((code) => code << (bits - 8));
  const white = bits === 8 ? 255 : 65_535;
  const full = [0, 0, white / 3, white, white];
  const stored = codes.map((code) => Math.round((code * white) / (2 ** bits - 1)));
  const opaque = codes.map(() => white);
  const revised = ['avif-range/1'];

  test('grey is stretched, by its colr box or else by its sequence header', async () => {
    const [, grey] = await itemsOf(5, codes, bits);
    expect(await read([adding(grey, NARROW_GREY)])).toEqual([texels(full, opaque), revised]);
    expect(await read([withNarrowStream(grey)])).toEqual([texels(full, opaque), revised]);
    expect(await read([grey])).toEqual([texels(stored, opaque), []]);
  });

  test('RGB is stretched', async () => {
    const [color] = await itemsOf(5, codes, bits);
    expect(await read([adding(color, codePointsProperty(1, 13, 0, false))])).toEqual([
      texels(full, opaque),
      revised,
    ]);
  });

  test('alpha has a range of its own', async () => {
    const [color, grey] = await itemsOf(5, codes, bits);
    expect(await read([adding(grey, NARROW_GREY), asAlpha(grey)])).toEqual([texels(full, stored), revised]);
    expect(await read([adding(color, RGB), asAlpha(withNarrowStream(grey))])).toEqual([
      texels(stored, full),
      revised,
    ]);
  });
});

describe.each([
  ['a quarter turn', [avifBox('irot', [1])], [4, 8, 3, 7, 2, 6, 1, 5]],
  ['a half turn', [avifBox('irot', [2])], [8, 7, 6, 5, 4, 3, 2, 1]],
  ['three quarters', [avifBox('irot', [3])], [5, 1, 6, 2, 7, 3, 8, 4]],
  ['a flip', [avifBox('imir', [0])], [5, 6, 7, 8, 1, 2, 3, 4]],
  ['a mirror', [avifBox('imir', [1])], [4, 3, 2, 1, 8, 7, 6, 5]],
  ['a crop', [cropProperty(2, 2)], [2, 3, 6, 7]],
  ['all three', [cropProperty(2, 2), avifBox('irot', [1]), avifBox('imir', [1])], [7, 3, 6, 2]],
])('%s', (_, transforms, expected) => {
  test('moves alpha with the colour, whether or not the alpha says so', async () => {
    const [color, alpha] = await itemsOf(4, [1, 2, 3, 4, 5, 6, 7, 8]);
    const moved = adding(color, RGB, ...transforms);
    expect(await read([moved, asAlpha(alpha)])).toEqual([texels(expected), ['avif-transform/1']]);
    expect(await read([moved, asAlpha(alpha, ...transforms)])).toEqual([texels(expected), []]);
  });
});

test('a turn of 0, and alpha that is stored turned, are left alone', async () => {
  const [color, alpha] = await itemsOf(2, [1, 2]);
  const [, turned] = await itemsOf(1, [2, 1]);
  expect(await read([adding(color, RGB, avifBox('irot', [0])), asAlpha(alpha)])).toEqual([
    texels([1, 2]),
    [],
  ]);
  expect(await read([adding(color, RGB, avifBox('irot', [1])), asAlpha(turned)])).toEqual([
    texels([2, 1]),
    [],
  ]);
});

test("a grid's turn is applied once, though its tiles repeat it", async () => {
  const halves = Array.from({ length: 64 * 64 }, (_, index) => (index < 64 * 32 ? 16 : 235));
  const turn = avifBox('irot', [2]);
  const tile = adding((await itemsOf(64, halves))[1], NARROW_GREY, turn);
  const grid = {
    type: 'grid',
    data: Uint8Array.of(0, 0, 0, 1, 0, 128, 0, 64),
    properties: [sizeProperty(128, 64), turn],
    references: { dimg: [2, 3] },
  };
  const [values, revisions] = await read([grid, tile, tile]);
  expect([values[0], values.at(-2), revisions]).toEqual([255, 0, ['avif-transform/1', 'avif-range/1']]);
});

test.each([
  ['YCgCo of a narrow range', codePointsProperty(1, 13, 8, false), [64, 940]],
  ['YCgCo-Re', codePointsProperty(1, 13, 16, true), [0, 255]],
])('%s runs from black to white', async (_, points, lumas) => {
  // Green is stored first, where luma is.
  const [color] = await av1Items(
    2,
    lumas.flatMap((luma) => [512, luma, 512, 0]),
    10,
  );
  expect(await read([adding(color, points)])).toEqual([
    texels([0, 65_535], [65_535, 65_535]),
    ['avif-range/1'],
  ]);
});

test('premultiplied colour stays so', async () => {
  const [color, alpha] = await itemsOf(1, [64]);
  const { info, values } = await readPicture(
    encodeAvif([{ ...adding(color, RGB), references: { prem: [2] } }, asAlpha(alpha)]),
  );
  expect([info.premultiplied, values()]).toEqual([true, [64, 64, 64, 64]]);
});

test("the code points are the primary image's own", async () => {
  const [color, alpha] = await itemsOf(1, [64], 10);
  expect((await readPicture(encodeAvif([color]))).info).toMatchObject({
    taggedTransfer: 'srgb',
    warnings: [],
  });
  const p3 = codePointsProperty(12, 13, 0, true);
  const file = encodeAvif([adding(color, RGB), asAlpha(alpha, p3)]);
  const associations = file.indexOf('ipma');
  // The two items trade their colr boxes.
  [file[associations + 17], file[associations + 24]] = [file[associations + 24], file[associations + 17]];
  expect((await readPicture(file)).info).toMatchObject({
    warnings: [{ code: 'icc-ignored' }],
    revisions: [],
  });
  expect((await readPicture(file, { profile: 'apply' })).info.revisions).toEqual(['avif-cicp/1']);
});

test.each([
  [
    'ICtCp',
    async () => encodeAvif([adding((await itemsOf(1, [1]))[0], codePointsProperty(9, 16, 14, true))]),
  ],
  ['essential item property', async () => encodeAvif([adding((await itemsOf(1, [1]))[0], avifBox('zzzz'))])],
  ['no still image', async () => Buffer.concat([avifBox('ftyp', 'avis', [0, 0, 0, 0]), avifBox('moov')])],
])('a sound file is refused by name: %s', async (name, file) => {
  await expect(readPicture(await file())).rejects.toMatchObject({
    code: 'unsupported-file',
    message: expect.stringContaining(name),
  });
});

test('any mutation gives a texture or a TexkilnError', async () => {
  const [, grey] = await itemsOf(2, [16, 235]);
  const file = encodeAvif([adding(withNarrowStream(grey), avifBox('irot', [1])), asAlpha(grey)]);
  expect(await faultsUnderMutation(file, 500)).toEqual([]);
});

describe.skipIf(!hasCorpus)('the corpus', () => {
  const corpus = (name) => readPicture(readFileSync(join(CORPUS, 'other', name)));

  test('grey of a narrow range runs from black to white', async () => {
    const values = (await corpus('grey_limited_range.avif')).values();
    expect([values[0], values.at(-2)]).toEqual([0, 255]);
  });

  test('alpha without a turn reads as alpha with one', async () => {
    const [lacking, whole] = await Promise.all(
      ['NOirot', 'irot'].map((name) => corpus(`abc_color_irot_alpha_${name}.avif`)),
    );
    expect(Buffer.compare(lacking.image.data, whole.image.data)).toBe(0);
    expect([lacking.info.revisions, whole.info.revisions]).toEqual([['avif-transform/1'], []]);
  });
});
