// The options of mips that shape a texture for shipping: filters, sizes, cut-outs, normals and channels.

import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { resolveSize } from '../../../../core/sizes.ts';
import { noise } from '../../../../fixtures/content.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { imageFrom, randomImage, texelsOf } from '../../../support/backends.ts';
import { corpusFiles, hasCorpus } from '../../../support/corpus.ts';
import { BACKENDS, pngOf, rawOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const [RED, BLUE, CLEAR] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 0],
];
const asPng = ({ width, height, data }) => encodePng({ width, height, samples: data });
const passing = (texels, least) => texels.filter((texel) => texel[3] >= least).length;

function shiftedByHalf(image) {
  const texels = texelsOf(image);
  const { format, width, height } = image;
  return imageFrom(
    format,
    width,
    height,
    (x, y) => texels[((y + (height >> 1)) % height) * width + ((x + (width >> 1)) % width)],
  );
}

describe.each(BACKENDS)('on %s', (backend) => {
  const mips = (job, ...inputs) => kiln.texture({ op: 'mips', backend, ...job }, ...inputs);
  const rawMips = (job, image) => mips({ ...rawOf(image)[0], ...job }, image.data);

  test.each(['triangle', 'mitchell', 'lanczos3', 'kaiser'])(
    '%s: a shifted tiling texture gives the shifted chain',
    async (filter) => {
      const image = randomImage('rgba8unorm', 32, 16);
      const job = { filter, wrap: 'repeat', bleed: true };
      const [plain, shifted] = [await mips(job, asPng(image)), await mips(job, asPng(shiftedByHalf(image)))];
      for (const level of [0, 1, 2, 3])
        expect(shifted.texels(level)).toEqual(texelsOf(shiftedByHalf(plain.layer(level))));
      expect((await mips({ ...job, wrap: 'repeat,clamp' }, asPng(image))).texels(1)).not.toEqual(
        plain.texels(1),
      );
    },
  );

  test('a triangle has the weights 1, 3, 3, 1', async () => {
    const { texels } = await rawMips(
      { filter: 'triangle' },
      imageFrom('r8unorm', 8, 1, (x) => [x === 3 ? 240 : 0]),
    );
    expect(texels(1).flat()).toEqual([0, 90, 30, 0]);
  });

  test('ringing makes no negative light', async () => {
    const { texels } = await rawMips(
      { filter: 'lanczos3' },
      imageFrom('r32float', 32, 1, (x) => [x === 16 ? 5000 : 0.01]),
    );
    expect(Math.min(...texels(1).flat(), ...texels(2).flat())).toBe(0);
  });

  test('size resizes by area in linear light, rounding once', async () => {
    const stripes = pngOf(
      6,
      [0, 255, 0, 255, 255, 255].map((value) => [value, value, value, 255]),
    );
    expect((await mips({ size: '2x1' }, stripes)).texels(0).map(([red]) => red)).toEqual([156, 255]);
    const fine = imageFrom('r16unorm', 2, 1, (x) => [x === 0 ? 129 : 126]);
    expect((await rawMips({ size: '1x1', format: 'r8unorm' }, fine)).texels(0)).toEqual([[0]]);
    const long = imageFrom('r32float', 9000, 2, (x) => [x]);
    expect((await rawMips({ size: '1x1' }, long)).texels(0)).toEqual([[expect.closeTo(4499.5, 2)]]);
  });

  test('binary alpha keeps its coverage, as near as each texel count allows', async () => {
    const random = noise(64, 64);
    const order = [...Array(4096).keys()].toSorted((a, b) => random[4 * a] - random[4 * b]);
    const opaque = new Set(order.slice(0, 1229));
    const input = asPng(
      imageFrom('rgba8unorm', 64, 64, (x, y) => [0, 200, 0, opaque.has(64 * y + x) ? 255 : 0]),
    );
    const { texels, report } = await mips({ alphaCutoff: 0.5 }, input);
    const counts = [0, 1, 2, 3, 4, 5, 6].map((level) => passing(texels(level), 128));
    expect(counts).toEqual([1229, 307, 77, 19, 5, 1, 0]);
    expect(report.figures.coverage).toEqual(counts.map((count, level) => count / 4 ** (6 - level)));
  });

  test.each([
    ['rgba16float', 0.3],
    ['rgba32float', 0.7],
    ['rgba16unorm', 0.2],
    ['rgba8unorm', 0.2],
    ['rgba8unorm', 1],
    ['rgb10a2unorm', 0.5],
  ])('coverage holds in %s at %d', async (format, alphaCutoff) => {
    const { report } = await rawMips({ alphaCutoff, bleed: true }, randomImage(format, 37, 30));
    const [base, ...others] = report.figures.coverage as number[];
    expect(others[0]).toBe(Math.round(base * 18 * 15) / (18 * 15));
  });

  test('bleed gives transparent texels the nearest colour, round the seam if the texture repeats', async () => {
    const input = pngOf(6, [RED, CLEAR, CLEAR, BLUE, CLEAR, CLEAR]);
    const [red, blue] = [RED.with(3, 0), BLUE.with(3, 0)];
    expect((await mips({ bleed: true }, input)).texels(0)).toEqual([RED, red, blue, BLUE, blue, blue]);
    expect((await mips({ bleed: true, wrap: 'repeat' }, input)).texels(0)[5]).toEqual(red);
    expect((await mips({ bleed: true }, pngOf(2, [CLEAR, CLEAR]))).texels(0)).toEqual([CLEAR, CLEAR]);
  });

  test('flipY puts the bottom row first, and says so', async () => {
    const flipped = await mips({ flipY: true }, pngOf(1, [RED, BLUE]));
    expect([flipped.texels(0), flipped.ktx.keyValue.KTXorientation]).toEqual([[BLUE, RED], 'ru']);
    expect((await mips({ flipY: true }, flipped.result.bytes())).texels(0)).toEqual([BLUE, RED]);
    expect((await mips({ flipY: false }, flipped.result.bytes())).texels(0)).toEqual([RED, BLUE]);
  });

  test('swizzle moves stored codes, before they are decoded', async () => {
    const { format, texels } = await mips({ swizzle: 'aB0r' }, pngOf(1, [[10, 20, 30, 40]]));
    expect([format, texels(0)]).toEqual(['rgba8unorm-srgb', [[40, 30, 0, 10]]]);
  });

  test('combine packs channels of several inputs, at the finest depth among them', async () => {
    const grey = (value, depth = 8) => pngOf(2, [[value], [0]], { colorType: 'grey', depth });
    const orm = await mips({ combine: '0.r,1.r,2.r' }, grey(10), grey(20), grey(30));
    expect([orm.format, orm.texels(0)[0], orm.texels(1)]).toEqual([
      'rgba8unorm',
      [10, 20, 30, 255],
      [[5, 10, 15, 255]],
    ]);
    const mixed = await mips({ combine: '1.g,0,1,0.r' }, grey(1), grey(1000, 16));
    expect([mixed.format, mixed.texels(0)[0]]).toEqual(['rgba16unorm', [1000, 0, 65535, 257]]);
  });

  describe('normals', () => {
    const leaning = pngOf(2, [
      [218, 128, 218, 255],
      [37, 128, 218, 255],
    ]);

    test('are unit vectors at every level, and a flat map does not drift', async () => {
      expect((await mips({ role: 'normal' }, leaning)).texels(1)[0].slice(1)).toEqual([128, 255, 255]);
      for (const normal of [
        [128, 128, 255, 255],
        [200, 90, 226, 7],
      ]) {
        const { texels } = await mips({ role: 'normal' }, pngOf(45, Array(45 * 45).fill(normal)));
        expect(texels(5)).toEqual([normal]);
      }
      const { texels } = await mips(
        { role: 'normal', filter: 'mitchell', size: '20x12' },
        asPng(randomImage('rgba8unorm', 33, 21)),
      );
      const lengths = [0, 1, 2]
        .flatMap((level) => texels(level))
        .map((texel) => Math.hypot(...texel.slice(0, 3).map((code) => code / 127.5 - 1)));
      expect(Math.max(...lengths.map((length) => Math.abs(length - 1)))).toBeLessThan(Math.sqrt(3) / 255);
    });

    test('of two channels have Z rebuilt', async () => {
      const image = imageFrom('rg8snorm', 2, 1, (x) => [x === 0 ? 127 : 0, 0]);
      expect((await rawMips({ role: 'normal' }, image)).texels(1)).toEqual([[90, 0]]);
      expect((await rawMips({ role: 'normal', format: 'rgba8snorm' }, image)).texels(0)).toEqual([
        [127, 0, 0, 127],
        [0, 0, 127, 127],
      ]);
      const noBlue = pngOf(1, [[128, 128, 0, 255]]);
      expect((await mips({ role: 'normal' }, noBlue)).warnings).toContain('normal-z');
      expect((await mips({ role: 'normal', normalZ: 'rebuild' }, noBlue)).texels(0)).toEqual([
        [128, 128, 255, 255],
      ]);
    });

    test('flip green, and keep their direction in a signed format', async () => {
      const input = pngOf(1, [[200, 90, 226, 7]]);
      expect((await mips({ role: 'normal', normalY: 'flip' }, input)).texels(0)).toEqual([
        [200, 165, 226, 7],
      ]);
      expect((await mips({ role: 'normal', format: 'rg8snorm' }, input)).texels(0)).toEqual([[72, -37]]);
    });

    test('in floats from −1 to 1 must say so', async () => {
      const image = imageFrom('rgba32float', 2, 1, (x) => [x === 0 ? -0.6 : 0.6, 0, 0.8, 1]);
      await expect(rawMips({ role: 'normal' }, image)).rejects.toThrow('normalRange=signed');
      expect((await rawMips({ role: 'normal', normalRange: 'signed' }, image)).texels(1)).toEqual([
        [0, 0, expect.closeTo(1, 6), 1],
      ]);
    });

    test('widen roughness where they spread, and nowhere else', async () => {
      const roughness = pngOf(2, [
        [9, 50, 9, 255],
        [9, 50, 9, 255],
      ]);
      const levelOne = async (normalMap) => {
        const result = await kiln.run(
          { op: 'mips', backend, roughness: 'g', container: 'raw', verify: true },
          [roughness],
          { parts: { normalMap } },
        );
        return [...result.bytes().subarray(4)];
      };
      const flat = [128, 128, 255, 255];
      expect(await levelOne(pngOf(2, [flat, flat]))).toEqual([9, 50, 9, 255, 9, 50, 9, 255]);
      // The mean has length √½, so α² grows by 2 · ½ / (√½ · 2.5).
      const widened = Math.round(255 * ((50 / 255) ** 4 + 0.4 * Math.SQRT2) ** 0.25);
      expect(await levelOne(leaning)).toEqual([9, 50, 9, 255, 9, widened, 9, 255]);
    });
  });
});

test('gpu and cpu give the same bytes with every option that promises it', async () => {
  const input = asPng(randomImage('rgba8unorm', 131, 90));
  const job = {
    op: 'mips',
    filter: 'kaiser',
    wrap: 'mirror,repeat',
    size: 'multiple:4',
    bleed: true,
    alphaCutoff: 0.4,
    flipY: true,
    outputAlpha: 'premultiplied',
  };
  const [gpu, cpu] = await Promise.all(
    ['gpu', 'cpu'].map((backend) => kiln.texture({ ...job, backend }, input)),
  );
  expect(Buffer.compare(gpu.result.bytes(), cpu.result.bytes())).toBe(0);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  'orient=exif shows orientation %i as a viewer does',
  async (orientation) => {
    const pixels = sharp(noise(5, 3), { raw: { width: 5, height: 3, channels: 4 } });
    const file = await pixels.removeAlpha().withMetadata({ orientation }).jpeg().toBuffer();
    const upright = sharp(file, { ignoreIcc: true }).autoOrient().ensureAlpha();
    const { layer, warnings } = await kiln.texture({ op: 'mips', orient: 'exif' }, file);
    expect([Buffer.from(layer(0).data), warnings]).toEqual([await upright.raw().toBuffer(), []]);
    const flipped = await kiln.texture({ op: 'mips', orient: 'exif', flipY: true }, file);
    const expected = await sharp(layer(0).data, { raw: { ...layer(0), channels: 4 } })
      .flip()
      .raw()
      .toBuffer();
    expect(Buffer.from(flipped.layer(0).data)).toEqual(expected);
  },
);

test.each([
  ['half', 650, 150],
  ['pow2', 1024, 256],
  ['pow2-nearest', 1024, 256],
  ['max:520', 520, 120],
  ['max:4096', 1300, 301],
  ['multiple:4', 1300, 304],
  ['64x2', 64, 2],
])('size=%s of 1300×301 is %i×%i', (rule, width, height) => {
  expect(resolveSize(rule, { width: 1300, height: 301 })).toEqual({ width, height });
});

test.skipIf(!hasCorpus).each(['ash', 'oak'])(
  '%s leaves keep their coverage within a point down to 32²',
  async (tree) => {
    const file = readFileSync(corpusFiles('png').find((path) => path.endsWith(`foliage/${tree}_color.png`)));
    const { texels } = await kiln.texture({ op: 'mips', alphaCutoff: 0.5, verify: false }, file);
    const shares = [0, 1, 2, 3, 4, 5].map((level) => passing(texels(level), 128) / 4 ** (10 - level));
    expect(Math.max(...shares) - Math.min(...shares)).toBeLessThan(0.01);
  },
);

test.each([
  [{ reduction: 'max', filter: 'kaiser' }, 'takes no weights'],
  [{ role: 'normal', format: 'rgba8unorm-srgb' }, 'cannot hold normals'],
  [{ combine: '0.r,1.r' }, 'does not match the 1 inputs'],
  [{ roughness: 'g' }, 'give both a normalMap'],
  [{ alphaCutoff: 0.5, format: 'rgba8snorm' }, 'cannot work on rgba8snorm'],
  [{ size: '20000x1' }, 'over the limit of 16384'],
  [{ maxBytes: 11 }, 'needs 12 bytes'],
])('%o is refused', async (job, message) => {
  await expect(kiln.run({ op: 'mips', ...job }, [pngOf(2, [RED, CLEAR])])).rejects.toThrow(message);
});

test('an option that cannot apply is a warning', async () => {
  const { warnings } = await kiln.texture(
    { op: 'mips', alphaCutoff: 0.5, normalY: 'flip' },
    pngOf(2, [[0], [9]], { colorType: 'grey' }),
  );
  expect(warnings).toEqual(['no-effect', 'no-effect']);
});

test.skipIf(!hasCorpus)(
  'icc=convert gives the texels that color does, and icc=ignore the stored ones',
  async () => {
    const file = readFileSync(corpusFiles('png').find((path) => path.includes('ProPhotoRGB8')));
    const [converted, ignored, plain] = await Promise.all(
      ['convert', 'ignore', undefined].map((icc) => kiln.texture({ op: 'mips', icc }, file)),
    );
    expect(converted.texels(0)).toEqual((await kiln.texture({ op: 'color', to: 'srgb' }, file)).texels(0));
    expect(converted.texels(0)).not.toEqual(plain.texels(0));
    expect(ignored.texels(0)).toEqual(plain.texels(0));
    expect([converted.warnings, ignored.warnings, plain.warnings]).toEqual([[], [], ['icc-ignored']]);
  },
);
