import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { noise, photoLike } from '../../../fixtures/content.ts';
import { corpusFiles, hasCorpus } from '../../support/corpus.ts';
import { readPicture } from '../read-picture.ts';

const picture = (texels = photoLike(64, 48)) =>
  sharp(texels, { raw: { width: 64, height: 48, channels: 4 } });
const flat = (background: string) => sharp({ create: { width: 8, height: 8, channels: 3, background } });
const broken = { code: 'broken-file' };

describe.each(['png', 'jpeg', 'webp', 'avif', 'tiff'] as const)('%s', (type) => {
  const save = (image = picture()) =>
    image.toFormat(type, { effort: 1, compression: type === 'tiff' ? 'lzw' : undefined }).toBuffer();

  test('a truncated file is broken wherever it was cut', async () => {
    const file = await save();
    expect((await readPicture(file)).info).toMatchObject({ fileType: type, width: 64, height: 48 });
    for (const length of [24, 60, file.length >> 1, Math.floor(file.length * 0.9)]) {
      await expect(readPicture(file.subarray(0, length)), `${length} bytes`).rejects.toMatchObject(broken);
    }
  });

  test('a profile is never applied, and warns unless it is sRGB', async () => {
    const file = await save(picture().withIccProfile('p3'));
    const { image, warnings } = await readPicture(file);
    expect(warnings).toEqual(['icc-ignored']);
    expect(Buffer.compare(image.data, await sharp(file).ensureAlpha().raw().toBuffer())).not.toBe(0);
    expect((await readPicture(await save(picture().withIccProfile('srgb')))).warnings).toEqual([]);
  });
});

test.each(['png', 'jpeg', 'webp', 'tiff'] as const)(
  '%s with EXIF orientation 6 keeps its order and warns',
  async (type) => {
    const { info, image, warnings } = await readPicture(
      await picture().withMetadata({ orientation: 6 }).toFormat(type).toBuffer(),
    );
    expect(info.orientation).toBe(6);
    expect(image).toMatchObject({ width: 64, height: 48 });
    expect(warnings).toEqual(['orientation-ignored']);
  },
);

describe('JPEG', () => {
  test('progressive grey', async () => {
    const { info, values } = await readPicture(
      await flat('#808080').toColorspace('b-w').jpeg({ progressive: true }).toBuffer(),
    );
    expect(info.hasAlpha).toBe(false);
    expect(values().slice(0, 4)).toEqual([128, 128, 128, 255]);
  });

  test('CMYK becomes opaque RGB, with a warning', async () => {
    const { values, warnings } = await readPicture(
      await flat('#ffffff').toColorspace('cmyk').jpeg().toBuffer(),
    );
    expect(warnings).toEqual(['cmyk-converted']);
    expect(values().slice(0, 4)).toEqual([255, 255, 255, 255]);
  });

  test('a gap in the scan is a broken file', async () => {
    const file = await picture().jpeg().toBuffer();
    await expect(
      readPicture(Buffer.concat([file.subarray(0, -100), file.subarray(-2)])),
    ).rejects.toMatchObject(broken);
  });

  test('stray bytes between header segments are harmless', async () => {
    const file = await picture().jpeg().toBuffer();
    const frame = file.indexOf('ffc0', 0, 'hex');
    const padded = Buffer.concat([file.subarray(0, frame), Buffer.alloc(3), file.subarray(frame)]);
    expect((await readPicture(padded)).image).toEqual((await readPicture(file)).image);
    await expect(readPicture(padded.subarray(0, -100))).rejects.toMatchObject(broken);
  });

  test('wrong scan parameters in a baseline file are harmless', async () => {
    const file = await picture().jpeg().toBuffer();
    const { image } = await readPicture(file);
    file[file.indexOf('ffda', 0, 'hex') + 12] = 0;
    expect((await readPicture(file)).image).toEqual(image);
  });

  test('an unknown JFIF version is harmless', async () => {
    const file = await picture().jpeg().toBuffer();
    const jfif = Buffer.from('ffe000104a46494600020100000100010000', 'hex');
    const { image } = await readPicture(Buffer.concat([file.subarray(0, 2), jfif, file.subarray(2)]));
    expect(image).toEqual((await readPicture(file)).image);
  });

  test.each([
    ['8 bits', { 1: 0xc1, 4: 12 }],
    ['hierarchical', { 1: 0xde }],
    ['hierarchical', { 1: 0xc5 }],
    ['JPEG-LS', { 1: 0xf7 }],
    ['height', { 5: 0, 6: 0 }],
  ])('a rare kind is refused by name: %s', async (name, changes) => {
    const file = await picture().jpeg().toBuffer();
    const frame = file.indexOf('ffc0', 0, 'hex');
    for (const [offset, byte] of Object.entries(changes)) file[frame + Number(offset)] = byte;
    await expect(readPicture(file)).rejects.toMatchObject({
      code: 'unsupported-file',
      message: expect.stringContaining(name),
    });
  });

  test.skipIf(!hasCorpus)('every file of the corpus is read', async () => {
    for (const path of corpusFiles('jpg'))
      expect((await readPicture(readFileSync(path))).image.format).toBe('rgba8unorm');
  });
});

describe('WebP', () => {
  test('keeps colour under zero alpha', async () => {
    const texels = noise(64, 48).fill(0, 3, 4);
    const { image } = await readPicture(
      await picture(texels).webp({ lossless: true, exact: true }).toBuffer(),
    );
    expect(image.data).toEqual(texels);
  });

  test('an animation gives its first frame, with a warning', async () => {
    const frames = await Promise.all(['red', 'blue'].map((color) => flat(color).png().toBuffer()));
    const { values, warnings } = await readPicture(
      await sharp(frames, { join: { animated: true } })
        .webp({ lossless: true })
        .toBuffer(),
    );
    expect(warnings).toEqual(['frames-ignored']);
    expect(values()).toEqual(Array.from({ length: 64 }, () => [255, 0, 0, 255]).flat());
  });
});

describe('AVIF', () => {
  test.each([8, 10, 12] as const)('%i-bit codes span the whole range', async (bitdepth) => {
    const codes = [2 ** bitdepth - 1, 0, 2 ** (bitdepth - 1), 2 ** bitdepth - 1];
    const white = bitdepth === 8 ? 255 : 65535;
    const shifted =
      bitdepth === 8 ? Uint8Array.from(codes) : Uint16Array.from(codes, (code) => code << (16 - bitdepth));
    const source = sharp(shifted.subarray(0, 3), { raw: { width: 1, height: 1, channels: 3 } });
    const file = await source
      .toColorspace(bitdepth === 8 ? 'srgb' : 'rgb16')
      .avif({ bitdepth, lossless: true })
      .toBuffer();
    expect((await readPicture(file)).values()).toEqual(
      codes.map((code) => Math.round((code * white) / codes[0])),
    );
  });

  test('the brand of a sequence is read, with a warning', async () => {
    const file = await flat('red').avif().toBuffer();
    file.write('avis', 8);
    expect((await readPicture(file)).warnings).toEqual(['frames-ignored']);
  });
});

test('the host application keeps its own loaders', async () => {
  await readPicture(await flat('red').png().toBuffer());
  expect((await sharp(await flat('red').gif().toBuffer()).metadata()).format).toBe('gif');
});
