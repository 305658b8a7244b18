import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { psnr } from '../../../../bench/blocks/psnr.ts';
import { transcoded, TRANSCODES } from '../../../../bench/blocks/transcodes.ts';
import { FORMATS } from '../../../../core/formats.ts';
import { noise, photoLike } from '../../../../fixtures/content.ts';
import { decodeBlocks } from '../../../../oracle/blocks/decode.ts';
import { transcodedByKtx } from '../../../support/block-decoders.ts';
import { useEngine } from '../../../support/engine.ts';
import { validKtx2 } from '../../../support/ktx.ts';

const kiln = useEngine();
const alone = useEngine({ threads: 1 });

const SIZE = { width: 96, height: 64 };

/** A photo with grain. With alpha, it is opaque above and has a ragged, soft edge below. */
function picture({ width, height }, hasAlpha = false) {
  const grain = noise(width, height);
  const data = photoLike(width, height).map((code, at) => {
    const luma = grain[at & ~3];
    if (at % 4 < 3) return (code >> 1) + (luma >> 3) + (grain[at] >> 6);
    const ramp = 8 * ((at >> 2) % width) + (luma >> 2) - 200;
    return hasAlpha && at > 2 * width * height ? Math.min(Math.max(ramp, 0), 255) : 255;
  });
  return { format: 'rgba8unorm', width, height, data } as const;
}

const PHOTO = picture(SIZE);
const LEAF = picture(SIZE, true);

function jobFor({ width, height }, options) {
  const raw = { rawFormat: 'rgba8unorm', rawWidth: width, rawHeight: height };
  return { op: 'mips', role: 'data', levels: 1, backend: 'cpu', ...raw, ...options };
}

const run = (options, image = PHOTO, on = kiln) => on.run(jobFor(image, options), [image.data]);
const plan = (options, image = PHOTO) => kiln.engine.plan(jobFor(image, options), [image.data]);
const blocksOf = async (options, image = PHOTO) =>
  (await run({ container: 'raw', ...options }, image)).bytes();
const digestOf = (bytes) => createHash('sha256').update(bytes).digest('hex').slice(0, 12);

describe.for([
  [{ encode: 'uastc' }, 'fb70fe34a59e'],
  [{ format: 'bc1' }, '54f89c9064d6'],
  [{ format: 'bc3' }, '0ef833e07468'],
  [{ format: 'bc4' }, '1445f3737797'],
  [{ format: 'bc5s' }, 'e4dc459bb2b7'],
  [{ format: 'bc6h' }, '434c17a9a061'],
  [{ format: 'bc7' }, 'df009bb66418'],
  [{ format: 'astc-4x4' }, '8445d0e160f1'],
  [{ format: 'astc-8x6' }, 'f32681b2146f'],
] as const)('%o', ([format, pinned]) => {
  test('gives a smaller file and a lower PSNR at each lower quality, and verify agrees with the figures', async () => {
    let [bytes, decibels] = [Infinity, Infinity];
    for (const quality of [100, 25, 0]) {
      const result = await run({ ...format, quality, zstd: 9, verify: true });
      expect(result.bytes().length).toBeLessThan(bytes);
      expect(result.report.figures.psnr).toBeLessThan(decibels);
      [bytes, decibels] = [result.bytes().length, result.report.figures.psnr as number];
    }
  });

  test('keeps the blocks of rdo/1', async () => {
    const result = await run({ ...format, quality: 30, container: 'raw' }, LEAF);
    expect(result.report.recipe.split('+')).toContain('rdo/1');
    expect(digestOf(result.bytes())).toBe(pinned);
  });
});

test('quality=100 changes neither the file nor the options that key a cache', async () => {
  const [given, left] = await Promise.all([run({ format: 'bc7', quality: 100 }), run({ format: 'bc7' })]);
  expect(given.bytes()).toEqual(left.bytes());
  expect(given.report).toMatchObject({
    recipe: 'texkiln.mips/1+bc7/1',
    options: left.report.options,
    warnings: [],
  });
  expect(given.report.options).not.toHaveProperty('quality');
});

test('a KTX2 file is supercompressed without being asked, at the level that is given if there is one', async () => {
  const [usual, own] = await Promise.all([
    run({ format: 'bc7', quality: 50 }),
    run({ format: 'bc7', quality: 50, zstd: 3 }),
  ]);
  expect(validKtx2(usual.bytes()).supercompressionScheme).toBe(2);
  expect([usual, own].map(({ report }) => report.options)).toMatchObject([
    { quality: 50, zstd: 9 },
    { zstd: 3 },
  ]);
});

test('a DDS file keeps its size, has no warning, and is smaller in an archive', async () => {
  const [full, traded] = await Promise.all(
    [100, 40].map((quality) => run({ format: 'bc7', container: 'dds', quality })),
  );
  expect(traded.report.warnings).toEqual([]);
  expect(traded.bytes().length).toBe(full.bytes().length);
  expect(deflateSync(traded.bytes()).length).toBeLessThan(0.8 * deflateSync(full.bytes()).length);
});

test.for([
  { format: 'bc1' },
  { format: 'bc3' },
  { format: 'bc7' },
  { format: 'astc-5x5' },
  { encode: 'uastc' },
])('no texel of %o crosses the cutoff, and binary alpha stays exact', async (format) => {
  const [full, traded] = await Promise.all(
    [100, 0].map((quality) => run({ ...format, quality, alphaCutoff: 0.3, levels: 3, verify: true }, LEAF)),
  );
  expect(traded.report.figures.coverage).toEqual(full.report.figures.coverage);
  expect(traded.report.figures.psnr).toBeLessThan(full.report.figures.psnr as number);
});

test('minPsnr judges the changed blocks, and names quality as a remedy', async () => {
  const minPsnr = (await run({ format: 'bc7' })).report.figures.psnr;
  await expect(run({ format: 'bc7', quality: 20, minPsnr })).rejects.toThrow(/; raise quality, /);
});

test('a smooth block loses far less than one with detail', async () => {
  const smooth = { ...PHOTO, data: PHOTO.data.map((code, at) => (at % 4 < 3 ? code >> 3 : 255)) };
  /** The most that any block's squared error grows. */
  async function growth(image) {
    const [full, traded] = await Promise.all(
      [100, 0].map(async (quality) => {
        const data = await blocksOf({ format: 'bc7', quality }, image);
        const decoded = decodeBlocks({ ...image, format: 'bc7-rgba-unorm', data }, 'rgba8unorm').data;
        const errors = new Float64Array(data.length / 16);
        for (const [at, code] of decoded.entries()) {
          const [x, y] = [(at >> 2) % image.width, Math.floor(at / 4 / image.width)];
          errors[(y >> 2) * (image.width / 4) + (x >> 2)] += (code - image.data[at]) ** 2;
        }
        return errors;
      }),
    );
    return Math.max(...traded.map((error, block) => error - full[block]));
  }
  expect(await growth(smooth)).toBeLessThan((await growth(PHOTO)) / 4);
});

test('the blocks are the same on any backend and with any number of threads, over several strips', async () => {
  // Most blocks are flat, which keeps this quick.
  const size = { width: 512, height: 530 };
  const data = new Uint8Array(4 * size.width * size.height).fill(255);
  data.set(picture({ width: 512, height: 32 }).data, data.length - 4 * 512 * 32);
  const job = { format: 'bc1', quality: 20, effort: 'fast' };
  const results = await Promise.all([
    run(job, { ...PHOTO, ...size, data }, alone),
    ...['cpu', 'gpu', 'reference'].map((backend) => run({ ...job, backend }, { ...PHOTO, ...size, data })),
  ]);
  expect(new Set(results.map((result) => digestOf(result.bytes()))).size).toBe(1);
  expect(new Set(results.map(({ report }) => report.figures.psnr)).size).toBe(1);
});

describe.for([
  ['opaque', PHOTO],
  ['translucent', LEAF],
] as const)('%s UASTC', ([, image]) => {
  const uastc = async (quality) =>
    ({
      ...image,
      format: 'uastc-4x4-unorm',
      data: await blocksOf({ encode: 'uastc', quality }, image),
    }) as const;

  test("is decoded by ktx as the report's figures say", async () => {
    const file = (await run({ encode: 'uastc', quality: 40 }, image)).bytes();
    expect([...transcodedByKtx(file)]).toEqual([...decodeBlocks(await uastc(40), 'rgba8unorm').data]);
  });

  test('transcodes within 0.5 dB of blocks that are encoded afresh from the same texels', async () => {
    const traded = await uastc(40);
    const texels = decodeBlocks(traded, FORMATS[traded.format].texels);
    const afresh = {
      ...traded,
      data: await blocksOf({ encode: 'uastc' }, { ...image, data: texels.data as never }),
    };
    for (const transcode of TRANSCODES) {
      const quality = async (blocks) => psnr(image, transcode.channels, await transcoded(blocks, transcode));
      expect(await quality(traded), transcode.name).toBeGreaterThan((await quality(afresh)) - 0.5);
    }
  });
});

test('the plan counts its time on the threads, and its memory', async () => {
  const [full, traded] = await Promise.all(
    [100, 50].map((quality) => plan({ format: 'bc7', zstd: 9, quality })),
  );
  expect(traded.kernelSeconds).toBe(full.kernelSeconds);
  expect(traded.cpuSeconds).toBeGreaterThan(2 * full.cpuSeconds);
  expect(traded.memoryBytes).toBeGreaterThan(full.memoryBytes);
});
