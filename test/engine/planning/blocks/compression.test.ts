import { describe, expect, onTestFinished, test } from 'vitest';
import { FORMAT_CHOICES, FORMATS } from '../../../../core/formats.ts';
import { EFFORTS } from '../../../../core/steps/blocks.ts';
import { createEngine } from '../../../../engine/index.ts';
import { photoLike } from '../../../../fixtures/content.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { decodeBlocks } from '../../../../oracle/blocks/decode.ts';
import { texelsOf } from '../../../support/backends.ts';
import { decodedAstc, psnrOf, transcodedByKtx, useTextureRead } from '../../../support/block-decoders.ts';
import { imagesOf, psnrOfImages } from '../../../support/compressed.ts';
import { useEngine } from '../../../support/engine.ts';
import { validKtx2 } from '../../../support/ktx.ts';

const suite = useEngine({ oneShot: true, threads: 2 });
const { run } = suite;
const dawn = useTextureRead();

/** Waves that differ in each channel, so that a swapped channel or a misplaced block shows. */
function picture(width, height, { alpha = false, phase = 0 } = {}) {
  const samples = Array.from({ length: 4 * width * height }, (_, at) => {
    const [channel, x, y] = [at % 4, (at >> 2) % width, Math.floor((at >> 2) / width)];
    const wave = Math.sin(phase + x / (5 + channel) + y / (9 - channel) + channel);
    return channel === 3 && !alpha ? 255 : Math.round(128 + 100 * wave);
  });
  return encodePng({ width, height, samples });
}

function levelsOf(result) {
  const bytes = result.bytes();
  return result.report.levels.map(({ offset, byteLength }) => bytes.subarray(offset, offset + byteLength));
}

/** The levels before compression, as RGBA8. */
async function plainLevels(srgb, inputs, job = {}) {
  return levelsOf(await run({ op: 'mips', format: srgb ? 'rgba8unorm-srgb' : 'rgba8unorm', ...job }, inputs));
}

async function plainImages(format, inputs, job = {}) {
  return imagesOf(await run({ op: 'mips', format, ...job }, inputs));
}

const codes = ({ report }) => report.warnings.map(({ code }) => code);

describe('block formats', () => {
  test.for(FORMAT_CHOICES.filter((name) => FORMATS[name].codec))(
    '%s is valid, and other decoders read it at the reported PSNR',
    async (format, { skip }) => {
      const { codec, vkFormat, texels, encoding } = FORMATS[format];
      if (!dawn.has(`texture-compression-${{ astc: 'astc', etc2: 'etc2', eac: 'etc2' }[codec] ?? 'bc'}`))
        skip();
      const { blockWidth, blockHeight } = FORMATS[format];
      const opaque = codec === 'bc1' || codec === 'bc6h' || format.startsWith('etc2-rgb8');
      const input = picture(37, 22, { alpha: !opaque });
      const result = await run({ op: 'mips', format, verify: true }, [input]);
      const { figures, levels, options, verify } = result.report;
      const ktx = validKtx2(result.bytes());
      expect([ktx.vkFormat, options.format, verify.status, codes(result)]).toEqual([
        vkFormat,
        format,
        'pass',
        [],
      ]);
      expect(figures.psnrChannels).toBe(opaque ? 'rgb' : 'rgba'.slice(0, FORMATS[format].channels));
      const raw = await run({ op: 'mips', format, container: 'raw' }, [input]);
      expect(levelsOf(raw)).toEqual(levelsOf(result));

      const plain = await plainImages(texels, [input]);
      const pairs = [];
      for (const [level, blocks] of imagesOf(result).entries()) {
        pairs.push([plain[level], decodeBlocks(blocks, texels)]);
      }
      if (codec === 'astc') {
        const byArm = await decodedAstc(result.bytes(), 0);
        expect(byArm.filter((code, at) => Math.abs(code - pairs[0][1].data[at]) > 1)).toHaveLength(0);
      }
      const { length: channels } = figures.psnrChannels as string;
      const peak = { snorm: 254, float: 31743 }[encoding] ?? 2 ** FORMATS[format].bits[0] - 1;
      // The report rounds to hundredths.
      expect(psnrOfImages(pairs, channels, peak)).toBeCloseTo(Number(figures.psnr), 2);
      expect(psnrOfImages([pairs[0]], channels, peak)).toBeCloseTo(figures.psnrByLevel[0], 2);

      const { width, height } = levels[0];
      const name = codec === 'bc1' ? format.replace('-rgb-', '-rgba-') : format;
      const sampled = await dawn.sample(name, ktx.levels[0].levelData, width, height);
      const light = texelsOf((await plainImages('rgba32float', [input], { role: options.role }))[0]);
      const errors = light.flatMap((texel, at) =>
        texel.slice(0, channels).map((value, c) => (value - sampled[4 * at + c]) ** 2),
      );
      const sampledPsnr = -10 * Math.log10(errors.reduce((a, b) => a + b) / errors.length);
      // Larger blocks lose more, and ETC2 does where hues change, so they are held to their own figure.
      expect(sampledPsnr).toBeGreaterThan(
        blockWidth * blockHeight > 16 || codec === 'etc2' ? figures.psnrByLevel[0] - 2 : 28,
      );
    },
  );

  test('bands join into one image, with the same bytes on any number of threads', async () => {
    const job = { op: 'mips', format: 'BC7_UNORM_BLOCK', container: 'raw', levels: 1 };
    const input = picture(1030, 134);
    const result = await run(job, [input]);
    const texels = await dawn.read('bc7-rgba-unorm', result.bytes(), 1030, 134);
    const [plain] = await plainLevels(false, [input]);
    expect(psnrOf([[plain, texels]], 3)).toBeCloseTo(Number(result.report.figures.psnr), 1);
    const single = await createEngine({ threads: 1, oneShot: true });
    const again = await single.run(job, [input]).finally(() => single.close());
    expect(Buffer.compare(again.bytes(), result.bytes())).toBe(0);
  });

  test.for(['bc1', 'bc3', 'bc4', 'bc5', 'bc6h', 'bc7', 'astc'])(
    '%s has its own recipe, and each effort its own key',
    async (format) => {
      const plans = await Promise.all(
        [undefined, 'normal', 'fast', 'best'].map((effort) =>
          suite.engine.plan({ op: 'mips', format, effort }, [picture(4, 4)]),
        ),
      );
      expect([plans[0].recipe, plans[0].options.effort]).toEqual([`texkiln.mips/1+${format}/1`, 'normal']);
      const [unstated, ...keys] = await Promise.all(plans.map((plan) => plan.key()));
      expect([keys[0], new Set(keys).size]).toEqual([unstated, 3]);
    },
  );

  test('more effort loses less, also in a pipeline', async () => {
    const input = encodePng({ width: 32, height: 32, samples: photoLike(32, 32) });
    for (const job of [{ op: 'mips' }, { op: 'pipeline', steps: [{ op: 'mips' }] }]) {
      const [fast, best] = await Promise.all(
        ['fast', 'best'].map((effort) => run({ ...job, format: 'bc7', effort }, [input])),
      );
      expect(best.report.figures.psnr).toBeGreaterThan(Number(fast.report.figures.psnr));
    }
  });

  test('no encoder has a limit on width of its own', async () => {
    const wide = await createEngine({ oneShot: true, limits: { maxSize: 20_000 } });
    onTestFinished(() => wide.close());
    const job = { op: 'mips', size: '16388x4', levels: 1, container: 'raw', effort: 'fast' };
    for (const format of ['bc7', 'astc-4x4'])
      expect((await wide.run({ ...job, format }, [picture(4, 4)])).byteLength).toBe(16388 * 4);
  });

  test('pack compresses too, under zstd, and an exact result has no PSNR', async () => {
    const grey = encodePng({ width: 8, height: 8, colorType: 'grey', samples: Array(64).fill(77) });
    const result = await run({ op: 'pack', format: 'VK_FORMAT_BC4_UNORM_BLOCK', zstd: 3 }, [grey]);
    expect(validKtx2(result.bytes())).toMatchObject({ vkFormat: 139, supercompressionScheme: 2 });
    expect(result.report.figures.psnr).toBeNull();
  });
});

describe('encode=uastc', () => {
  test.for([
    { role: 'color', alpha: true, transferFunction: 2, channelType: 3 },
    { role: 'data', alpha: false, transferFunction: 1, channelType: 0 },
  ])('ktx transcodes $role to the reported PSNR', async ({ role, alpha, transferFunction, channelType }) => {
    const input = picture(37, 22, { alpha });
    const result = await run({ op: 'mips', encode: 'uastc', role }, [input]);
    expect(validKtx2(result.bytes())).toMatchObject({
      vkFormat: 0,
      supercompressionScheme: 2,
      dataFormatDescriptor: [{ colorModel: 166, transferFunction, samples: [{ channelType }] }],
    });
    const plain = await plainLevels(role === 'color', [input]);
    const pairs = plain.map((texels, level) => [texels, transcodedByKtx(result.bytes(), level)]);
    expect(psnrOf(pairs, alpha ? 4 : 3)).toBeCloseTo(Number(result.report.figures.psnr), 1);
    expect(result.report.figures.psnr).toBeGreaterThan(30);
  });

  test('more effort loses less, and has a key of its own', async () => {
    const results = await Promise.all(
      EFFORTS.map((effort) =>
        run({ op: 'mips', encode: 'uastc', effort }, [picture(37, 22, { alpha: true })]),
      ),
    );
    const [fast, normal, best] = results.map(({ report }) => Number(report.figures.psnr));
    expect(normal).toBeGreaterThan(fast);
    expect(best).toBeGreaterThan(normal);
    expect(new Set(await Promise.all(results.map((result) => result.key()))).size).toBe(3);
  });

  test('each face of a cube keeps its place', async () => {
    const faces = [0, 1, 2, 3, 4, 5].map((phase) => picture(10, 10, { phase }));
    const result = await run({ op: 'mips', encode: 'uastc', cube: true }, faces);
    expect(validKtx2(result.bytes()).faceCount).toBe(6);
    const [plain] = await plainLevels(true, faces, { cube: true });
    const decoded = Buffer.concat(
      faces.map((_, face) => transcodedByKtx(result.bytes(), 0, ['--face', `${face}`])),
    );
    expect(psnrOf([[plain, decoded]], 3)).toBeCloseTo(result.report.figures.psnrByLevel[0], 1);
  });

  test('its key differs from that of the uncompressed job', async () => {
    const plans = ['uastc', 'none'].map((encode) =>
      suite.engine.plan({ op: 'mips', encode, zstd: 9 }, [picture(4, 4)]),
    );
    const [a, b] = await Promise.all(plans.map(async (plan) => (await plan).key()));
    expect(a).not.toBe(b);
  });

  test('it can be cancelled, and the engine goes on', async () => {
    const job = { op: 'mips', encode: 'uastc' };
    const signal = AbortSignal.timeout(300);
    await expect(run({ ...job, size: '2048x2048' }, [picture(64, 64)], { signal })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    validKtx2((await run(job, [picture(4, 4)])).bytes());
  });
});

describe('what compression cannot hold', () => {
  test('alpha in BC1 warns, unless it is opaque or ignored', async () => {
    const job = { op: 'mips', format: 'bc1-rgba-unorm-srgb', role: 'color' };
    const leaf = picture(8, 8, { alpha: true });
    expect(codes(await run(job, [leaf]))).toEqual(['alpha-dropped']);
    expect(codes(await run({ ...job, alpha: 'opaque' }, [leaf]))).toEqual([]);
    expect(codes(await run(job, [picture(8, 8)]))).toEqual([]);
    await expect(run({ ...job, strict: true }, [leaf])).rejects.toMatchObject({ code: 'strict-warning' });
  });

  test('16-bit and HDR input warn', async () => {
    const deep = encodePng({ width: 1, height: 1, depth: 16, colorType: 'grey', samples: [30000] });
    const height = await run({ op: 'mips', encode: 'uastc' }, [deep]);
    expect([codes(height), height.report.options.format]).toEqual([['precision-lost'], 'rgba8unorm']);
    const raw = { rawFormat: 'rgba32float', rawWidth: 1, rawHeight: 1 };
    const sun = await run({ op: 'pack', encode: 'uastc', ...raw }, [
      new Uint8Array(Float32Array.of(9, 9, 9, 1).buffer),
    ]);
    expect([codes(sun), sun.report.options.format]).toEqual([
      ['precision-lost', 'clamped'],
      'rgba8unorm-srgb',
    ]);
  });

  test("only a pipeline's last step can be compressed", async () => {
    const steps = [
      { op: 'mips', levels: 1 },
      { op: 'mips', format: 'BC7_SRGB_BLOCK' },
    ];
    expect(validKtx2((await run({ op: 'pipeline', steps }, [picture(4, 4)])).bytes()).vkFormat).toBe(146);
    await expect(run({ op: 'pipeline', steps: steps.toReversed() }, [picture(4, 4)])).rejects.toThrow(
      /^step 1: only the last/,
    );
  });

  test('a fold warns that it no longer bounds', async () => {
    const result = await run({ op: 'mips', format: 'bc4-r-unorm', reduction: 'max' }, [picture(4, 4)]);
    expect(codes(result)).toEqual(['not-conservative']);
  });

  test.for([
    [{ op: 'hiz', depth: 'standard', format: 'bc4-r-unorm' }, /not be conservative/],
    [{ op: 'mips', format: 'bc7-rgba-unorm', container: 'png' }, /use ktx2, dds or raw/],
    [{ op: 'mips', format: 'bc7-rgba-unorm', encode: 'uastc' }, /not bc7-rgba-unorm/],
    [{ op: 'mips', format: 'rgba16float', encode: 'uastc' }, /not rgba16float/],
  ] as const)('%j is refused', async ([job, message]) => {
    await expect(run(job, [picture(4, 4)])).rejects.toThrow(message);
  });
});
