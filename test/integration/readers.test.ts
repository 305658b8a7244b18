// The readers and the one-image writers against OpenImageIO (`.ci/install-openimageio`) and Khronos's `ktx`.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { writeDds } from '../../codecs/dds/writer.ts';
import { writeExr } from '../../codecs/exr/writer.ts';
import { writePng } from '../../codecs/png/writer.ts';
import { CONTAINERS } from '../../core/containers.ts';
import { FORMATS } from '../../core/formats.ts';
import type { Image } from '../../core/texture.ts';
import { noiseTexture } from '../../fixtures/texture.ts';
import { faultsUnderMutation } from '../codecs/mutations.ts';
import { readPicture, readStored } from '../codecs/read-picture.ts';
import { decodedAstc, useTextureRead } from '../support/block-decoders.ts';
import { corpusFiles, hasCorpus } from '../support/corpus.ts';
import { KTX } from '../support/ktx.ts';

const folder = mkdtempSync(join(tmpdir(), 'texkiln-readers-'));
afterAll(() => rmSync(folder, { recursive: true }));

function oiiotool(...words: string[]) {
  execFileSync('oiiotool', ['--threads', '1', '--no-autopremult', ...words], { cwd: folder, stdio: 'pipe' });
}

function generate(name: string, recipe: string, output = '-o') {
  oiiotool(...recipe.split(' '), output, name);
  return join(folder, name);
}

/** An image's samples in RGBA order: codes, or the bits of floats. */
function samplesOf({ format, data }: Image) {
  const { bits, offsets, channels } = FORMATS[format];
  const { buffer } = new Uint8Array(data);
  const stored = new (bits[0] === 8 ? Uint8Array : bits[0] === 16 ? Uint16Array : Uint32Array)(buffer);
  return new Uint32Array(stored.length).map(
    (_, i) => stored[i - (i % channels) + offsets[i % channels] / bits[0]],
  );
}

/** What OpenImageIO reads, in the terms of `samplesOf`. It is taken from the end of an uncompressed OpenEXR copy. */
function referenceSamples(
  path: string,
  { format, width, height }: Image,
  channels: string,
  select: string[],
) {
  const { bits, encoding, channels: count } = FORMATS[format];
  const type = encoding === 'uint' ? 'uint32' : encoding === 'float' && bits[0] === 16 ? 'half' : 'float';
  const renamed = channels.split(',').map((_, index) => `c${index}`);
  const plain = [
    '-d',
    type,
    '--scanline',
    '--compression',
    'none',
    '--attrib',
    'openexr:lineOrder',
    'increasingY',
  ];
  oiiotool(
    '--native',
    path,
    ...select,
    '--ch',
    channels,
    '--chnames',
    renamed.join(),
    ...plain,
    '-o',
    'plain.exr',
  );
  const bytes = type === 'half' ? 2 : 4;
  const line = 8 + width * count * bytes;
  const lines = readFileSync(join(folder, 'plain.exr')).subarray(-line * height);
  return new Uint32Array(width * height * count).map((_, i) => {
    const texel = Math.floor(i / count);
    const at = Math.floor(texel / width) * line + 8 + ((i % count) * width + (texel % width)) * bytes;
    if (encoding === 'float' || encoding === 'uint') return lines.readUIntLE(at, bytes);
    return Math.round(lines.readFloatLE(at) * (2 ** bits[0] - 1));
  });
}

/** `channels` are OpenImageIO's names or numbers, and `=1` is a constant. */
function differences(path: string, image: Image, channels: string, select: string[] = []) {
  const [ours, theirs] = [samplesOf(image), referenceSamples(path, image, channels, select)];
  const pairs: [number, number][] = [];
  for (const [i, sample] of ours.entries()) if (sample !== theirs[i]) pairs.push([sample, theirs[i]]);
  return { pairs, share: pairs.length / ours.length };
}

function expectSame(...given: Parameters<typeof differences>) {
  expect(differences(...given).pairs.slice(0, 5)).toEqual([]);
}

const halfValue = (bits: number) =>
  (bits & 0x8000 ? -1 : 1) *
  ((bits & 1023) + (bits & 0x7c00 ? 1024 : 0)) *
  2 ** (Math.max(1, (bits >> 10) & 31) - 25);
const floatValue = (bits: number) => new Float32Array(Uint32Array.of(bits).buffer)[0];

/**
 * DWA's cosine transform is float arithmetic, so a decoder may round to the next coded half. Below 16, that is
 * up to 2.2 × 2⁻⁹ of the value, and each side then rounds by up to 2⁻¹¹. The sums near black cancel.
 */
function expectSameDwa(...given: Parameters<typeof differences>) {
  const { pairs, share } = differences(...given);
  const value = FORMATS[given[1].format].bits[0] === 16 ? halfValue : floatValue;
  const bound = (size: number) => size * (2.2 * 2 ** (size < 700 ? -9 : -8) + 2 ** -10) + 2 ** -23;
  expect(pairs.filter(([a, b]) => !(Math.abs(value(a) - value(b)) <= bound(Math.abs(value(b)))))).toEqual([]);
  expect(share).toBeLessThan(0.01);
}

const read = (path: string, channels?: string[]) => readPicture(readFileSync(path), { channels });
const named = (paths: string[]) => paths.map((path) => [basename(path), path]);

/** Noise beside a flat area, at a size that no tile, square or group of scanlines divides. */
const picture = (channels: number, seed = 1) =>
  `--pattern noise:type=uniform:min=-0.05:max=0.05:seed=${seed} 77x301 ${channels} ` +
  `--pattern fill:top=0,1,2,0.5,3,1,4,2:bottom=3,0.5,-1,1,0,2,1,5 77x301 ${channels} --add --fill:color=0.25 40x120+20+30`;

const dawn = useTextureRead();

/** BC6H and BC7 are exact. A device may interpolate BC1 to BC5 a code away from the nearest. */
async function expectAsOnDawn({ format, data, width, height }: Image, image: Image) {
  const { codec, channels, encoding } = FORMATS[format];
  const theirs = await dawn.sample(format.replace('-srgb', ''), data, width, height);
  const one = encoding === 'snorm' ? 127 : 255;
  const errors = Array.from(samplesOf(image), (sample, i) => {
    const value = theirs[4 * Math.floor(i / channels) + (i % channels)];
    if (codec === 'bc6h') return Math.abs(halfValue(sample) - value);
    return Math.abs((encoding === 'snorm' ? (sample << 24) >> 24 : sample) - Math.round(value * one));
  });
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThanOrEqual(
    codec === 'bc6h' || codec === 'bc7' ? 0 : 1,
  );
}

describe.skipIf(!hasCorpus)('the corpus', () => {
  const unreadFeature = ([name]: string[]) => (name === 'Rec709_YC.exr' ? 'subsampled chroma' : undefined);
  const files = (...extensions: string[]) => named(extensions.flatMap((extension) => corpusFiles(extension)));
  const readable = (...extensions: string[]) => files(...extensions).filter((file) => !unreadFeature(file));

  test.each(files('exr', 'ktx2').filter(unreadFeature))('%s is refused', async (name, path) => {
    await expect(read(path)).rejects.toMatchObject({
      code: 'unsupported-file',
      message: expect.stringContaining(unreadFeature([name, path])),
    });
  });

  test.each(files('png', 'jpg', 'avif', 'tiff', 'tga', 'hdr', 'exr', 'ktx2', 'dds', 'bmp', 'gif', 'pfm'))(
    '%s is read or named, and never called corrupt',
    async (_, path) => {
      const outcome = await read(path).then(
        () => 'read',
        ({ code, message }) => `${code}: ${message}`,
      );
      expect(outcome).toMatch(/^(read|unsupported-file|unknown-file-type: the input is an? )/);
    },
  );

  test.each(readable('exr', 'hdr', 'tga', 'tiff'))('%s reads as in OpenImageIO', async (name, path) => {
    const { info, images } = await read(path);
    const grey = /_la?_/.test(name);
    const alpha = info.hasAlpha ? (grey ? '1' : '3') : '=1';
    const channels = FORMATS[info.format].channels === 1 ? '0' : `${grey ? '0,0,0' : '0,1,2'},${alpha}`;
    for (const [level, [image]] of images.entries()) {
      const select = ['--selectmip', `${level}`];
      if (/dwa|polyhaven/.test(name)) expectSameDwa(path, image, channels, select);
      else expectSame(path, image, channels, select);
    }
  });

  test.each(files('bmp', 'gif', 'pfm'))('%s reads as in OpenImageIO', async (_, path) => {
    const { image } = await read(path);
    expectSame(path, image, image.format === 'r32float' ? '0' : '0,1,2,=1');
  });

  test.each(files('dds'))('%s reads as in OpenImageIO or on Dawn', async (name, path) => {
    const { info, stored } = await readStored(readFileSync(path));
    const { images } = await read(path);
    const [[first]] = images;
    if (info.storedFormat === 'L8') {
      // OpenImageIO reads it as black, since its mask lies outside the texel.
      expect([...first.data]).toEqual(
        [...readFileSync(path).subarray(128)].flatMap((grey) => [grey, grey, grey, 255]),
      );
    } else if (!info.blocks) {
      expectSame(path, first, '0,1,2,=1');
    } else {
      for (const [level, [image]] of images.entries()) await expectAsOnDawn(stored[level][0], image);
    }
  });

  // This release of `ktx` decodes no HDR blocks.
  test.each(files('ktx2').filter(([name]) => !name.includes('UASTC_HDR')))(
    '%s reads as `ktx extract` does',
    async (_, path) => {
      const { info, images } = await read(path);
      const faces = info.cube ? 6 : 1;
      const { codec } = FORMATS[info.blocks ?? info.format];
      const transcodes = codec === 'uastc' || codec === 'etc1s';
      const { channels } = FORMATS[info.format];
      for (const [level, layers] of images.entries()) {
        for (const [index, image] of layers.entries()) {
          const { data, width, height } = image;
          const place = info.depth
            ? { depth: index }
            : { layer: Math.floor(index / faces), face: index % faces };
          const flags = Object.entries({ level, ...place }).flatMap(([flag, value]) =>
            value > 0 || flag === 'depth' ? [`--${flag}`, `${value}`] : [],
          );
          if (codec === 'astc') {
            expect([...data]).toEqual([...(await decodedAstc(readFileSync(path), level))]);
          } else {
            execFileSync(KTX, [
              'extract',
              '--raw',
              ...(transcodes ? ['--transcode', 'rgba8'] : []),
              ...flags,
              path,
              join(folder, 'extracted.raw'),
            ]);
            const stored = readFileSync(join(folder, 'extracted.raw')).filter(
              (__, i) => !transcodes || i % 4 < channels,
            );
            const rgb = stored.length === 3 * width * height;
            expect(Buffer.compare(stored, rgb ? data.filter((__, i) => i % 4 < 3) : data)).toBe(0);
          }
        }
      }
    },
  );
});

describe.each(['none', 'rle', 'zips', 'zip', 'piz', 'pxr24', 'b44', 'b44a', 'dwaa', 'dwab'])(
  'OpenEXR with %s',
  (compression) => {
    const check = compression.startsWith('dwa') ? expectSameDwa : expectSame;
    const exr = (recipe: string) => generate('made.exr', `${recipe} --compression ${compression}`);

    test.each([
      ['half', 'rgba16float', `${picture(4)} -d half`, 'R,G,B,A'],
      ['float, off the origin', 'rgba32float', `${picture(3)} --origin -7+13 -d float`, 'R,G,B,=1'],
      ['tiled', 'rgba16float', `${picture(4)} --tile 48 32 -d half`, 'R,G,B,A'],
      ['mixed', 'rgba32float', `${picture(4)} -d half -d G=float`, 'R,G,B,A'],
      ['Y', 'r16float', `${picture(1)} --chnames Y -d half`, 'Y'],
      ['uint', 'rg32uint', `${picture(2)} --chnames R,G -d uint32`, 'R,G'],
    ])('%s', async (_, format, recipe, channels) => {
      const path = exr(recipe);
      const { image } = await read(path);
      expect(image.format).toBe(format);
      check(path, image, channels);
    });

    test('any mutation gives a texture or a TexkilnError', async () => {
      const path = exr(
        '--pattern checker:width=5:height=3 40x12 5 --chnames R,G,B,A,Z --tile 32 16 -d half -d Z=float',
      );
      expect(await faultsUnderMutation(readFileSync(path), 1500)).toEqual([]);
    });

    test('layers, as Blender names them', async () => {
      const color = ['R', 'G', 'B', 'A'].map((name) => `View.Combined.${name}`);
      const occlusion = ['R', 'G', 'B'].map((name) => `View.AO.${name}`);
      const path = exr(
        `${picture(8)} --chnames ${[...color, 'View.Depth.Z', ...occlusion].join()} -d half -d View.Depth.Z=float`,
      );
      await expect(read(path)).rejects.toMatchObject({
        code: 'bad-option',
        message: expect.stringContaining('View.Depth.Z'),
      });
      check(path, (await read(path, color)).image, color.join());
      check(path, (await read(path, ['View.AO'])).image, `${occlusion.join()},=1`);
      expectSame(path, (await read(path, ['View.Depth.Z'])).image, 'View.Depth.Z');
    });

    test('colour outside any layer is the default', async () => {
      const path = exr(`${picture(7)} --chnames R,G,B,gloss.R,gloss.G,gloss.B,Z -d half`);
      const { image, warnings } = await read(path);
      expect(warnings).toEqual(['channels-ignored']);
      check(path, image, 'R,G,B,=1');
    });
  },
);

test('PIZ with more than 14 bits of distinct words', async () => {
  const path = generate(
    'wide.exr',
    '--pattern fill:left=1:right=2 30000x32 1 --cut 16000x32+0+0 --pattern noise:type=uniform:max=0.00001 16000x32 1 --add -d float --compression piz',
  );
  expect(readFileSync(path).length).toBeLessThan(16_000 * 32 * 4);
  expectSame(path, (await read(path)).image, '0');
});

test('OpenEXR parts are chosen by name', async () => {
  const part = (name: string, seed: number) => `${picture(3, seed)} --attrib oiio:subimagename ${name}`;
  const path = generate('parts.exr', `${part('diffuse', 1)} ${part('specular', 2)} --siappend -d half`);
  await expect(read(path)).rejects.toThrow(/diffuse\.R.*specular\.R/);
  expectSame(path, (await read(path, ['diffuse'])).image, 'R,G,B,=1', ['--subimage', '0']);
  expectSame(path, (await read(path, ['specular.B', 'specular.R'])).image, 'B,R', ['--subimage', '1']);
});

test('every level of a mip-mapped OpenEXR file of odd size is read', async () => {
  const path = generate('mips.exr', `${picture(3)} -d half`, '-otex');
  const { images } = await read(path);
  expect(images).toHaveLength(9);
  for (const [level, [image]] of images.entries())
    expectSame(path, image, 'R,G,B,=1', ['--selectmip', `${level}`]);
});

test.each([
  ['float.tif', `${picture(3)} -d float`, '0,1,2,=1'],
  ['float-tiled.tif', `${picture(4)} --tile 32 32 -d float --compression lzw`, '0,1,2,3'],
  ['float-grey.tif', `${picture(1)} -d float`, '0'],
  ['half.tif', `${picture(3)} --attrib tiff:half 1 -d half`, '0,1,2,=1'],
  ['planes.tif', `${picture(3)} --tile 32 32 --planarconfig separate -d uint8 --compression lzw`, '0,1,2,=1'],
  [
    'planes-16.tif',
    `${picture(4)} --tile 32 32 --planarconfig separate -d uint16 --compression zip`,
    '0,1,2,3',
  ],
  [
    'planes-float.tif',
    `${picture(4)} --tile 32 32 --planarconfig separate -d float --compression zip`,
    '0,1,2,3',
  ],
  [
    'planes-grey.tif',
    `${picture(2)} --chnames Y,A --planarconfig separate -d uint16 --compression lzw`,
    '0,0,0,1',
  ],
  [
    'planes-half.tif',
    `${picture(3)} --attrib tiff:half 1 --planarconfig separate -d half --compression none`,
    '0,1,2,=1',
  ],
  ['rgb.bmp', picture(3), '0,1,2,=1'],
  ['alpha.bmp', picture(4), '0,1,2,3'],
  ['grey.bmp', picture(1), '0,0,0,=1'],
  ['palette.gif', picture(3), '0,1,2,=1'],
  ['runs.hdr', `${picture(3)} --abs`, '0,1,2,=1'],
  ['flat.hdr', `${picture(3)} --abs --cut 7x9+0+0`, '0,1,2,=1'],
  ['runs.tga', `${picture(3)} --compression rle`, '0,1,2,=1'],
  ['alpha.tga', `${picture(4)} --attrib oiio:UnassociatedAlpha 1 --compression none`, '0,1,2,3'],
])('%s reads as in OpenImageIO', async (name, recipe, channels) => {
  const path = generate(name, recipe);
  expectSame(path, (await read(path)).image, channels);
});

test.each([
  ...CONTAINERS.png.formats.map((format) => ({ format, write: writePng, name: 'written.png' })),
  ...CONTAINERS.exr.formats.map((format) => ({ format, write: writeExr, name: 'written.exr' })),
])('OpenImageIO reads the values of $format from $name', async ({ format, write, name }) => {
  const texture = noiseTexture({ format, width: 37, height: 41 });
  const [[image]] = texture.images;
  // The first chunk compresses and the others do not.
  image.data.fill(7, 100, image.data.length / 3);
  writeFileSync(join(folder, name), Buffer.concat((await write(texture)).pieces));
  expectSame(name, image, ['0', '1', '2', '3'].slice(0, FORMATS[format].channels).join());
});

test.each([
  ['rgba8unorm-srgb', '0,1,2,3', 0],
  ['bgra8unorm', '0,1,2,3', 0],
  ['r8unorm', '0', 0],
  ['bc1-rgba-unorm-srgb', '0,1,2,3', 1],
  ['bc2-rgba-unorm', '0,1,2,3', 1],
  ['bc3-rgba-unorm-srgb', '0,1,2,3', 1],
  ['bc4-r-unorm', '0', 1],
  ['bc5-rg-unorm', '0,1', 1],
  ['bc6h-rgb-ufloat', '0,1,2,=1', 0],
  ['bc7-rgba-unorm', '0,1,2,3', 0],
] as const)('OpenImageIO reads every level of %s from our DDS', async (format, channels, codes) => {
  const texture = noiseTexture({ format, width: 37, height: 22, levelCount: 6 });
  const file = Buffer.concat((await writeDds(texture)).pieces);
  writeFileSync(join(folder, 'written.dds'), file);
  for (const [level, [image]] of (await readPicture(file)).images.entries()) {
    const { pairs } = differences('written.dds', image, channels, ['--selectmip', `${level}`]);
    expect(pairs.filter(([ours, theirs]) => Math.abs(ours - theirs) > codes)).toEqual([]);
  }
});

// It reads no slice of a volume but the first.
test.each([
  ['cube', { width: 4, height: 4, layers: 6, cube: true, levelCount: 3 }, '4 x +24,', 6],
  ['volume', { width: 4, height: 4, depth: 4, levelCount: 3 }, '4 x +4 x +4,', 1],
])('OpenImageIO finds a %s in our DDS', async (_, shape, size, count) => {
  const texture = noiseTexture(shape);
  writeFileSync(join(folder, 'written.dds'), Buffer.concat((await writeDds(texture)).pieces));
  const dump = execFileSync('oiiotool', ['--no-autopremult', '--dumpdata', '--info', 'written.dds'], {
    cwd: folder,
    encoding: 'utf8',
  });
  const codes = [...dump.matchAll(/Pixel \(.*?\): ([\d ]+) \(/g)].flatMap(([, texel]) =>
    texel.split(' ').map(Number),
  );
  expect(dump).toMatch(new RegExp(size));
  expect(codes.slice(0, 64 * count)).toEqual(
    texture.images[0].slice(0, count).flatMap(({ data }) => [...data]),
  );
});
