import { describe, expect, test } from 'vitest';
import { FORMAT_CHOICES, FORMATS } from '../../../core/formats.ts';
import { createEngine } from '../../../engine/index.ts';
import { encodePng } from '../../../fixtures/png.ts';
import {
  decodedAstc,
  decodedBc,
  psnrOf,
  transcodedByKtx,
  useTextureRead,
} from '../../support/block-decoders.ts';
import { useEngine } from '../../support/engine.ts';
import { validKtx2 } from '../../support/ktx.ts';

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

const codes = ({ report }) => report.warnings.map(({ code }) => code);

describe('block formats', () => {
  test.for(FORMAT_CHOICES.filter((name) => FORMATS[name].codec))(
    '%s is valid, and another decoder reads it at the reported PSNR',
    async (format, { skip }) => {
      const { codec, vkFormat } = FORMATS[format];
      if (!dawn.has(`texture-compression-${codec === 'astc' ? 'astc' : 'bc'}`)) skip();
      const input = picture(37, 22, { alpha: codec !== 'bc1' });
      const result = await run({ op: 'mips', format, verify: true }, [input]);
      const { figures, levels, options, verify } = result.report;
      const ktx = validKtx2(result.bytes());
      expect([ktx.vkFormat, options.format, verify.status, codes(result)]).toEqual([
        vkFormat,
        format,
        'pass',
        [],
      ]);
      expect(figures.psnrChannels).toBe({ bc1: 'rgb', bc4: 'r', bc5: 'rg' }[codec] ?? 'rgba');

      const pairs = [];
      const sampledPairs = [];
      for (const [level, plain] of (await plainLevels(format.endsWith('srgb'), [input])).entries()) {
        const { width, height } = levels[level];
        const { levelData } = ktx.levels[level];
        const sampled = await dawn.read(format.replace('-rgb-', '-rgba-'), levelData, width, height);
        let decoded: Uint8Array = sampled;
        if (codec === 'astc') decoded = await decodedAstc(result.bytes(), level);
        else if (codec !== 'bc7') decoded = decodedBc(codec, levelData, width, height);
        pairs.push([plain, decoded]);
        sampledPairs.push([plain, sampled]);
      }
      const { length: channels } = figures.psnrChannels as string;
      // The report rounds to hundredths.
      expect(psnrOf(pairs, channels)).toBeCloseTo(Number(figures.psnr), 2);
      expect(psnrOf([pairs[0]], channels)).toBeCloseTo(figures.psnrByLevel[0], 2);
      expect(psnrOf([sampledPairs[0]], channels)).toBeGreaterThan(30);
    },
  );

  test.for(['bc1-rgba-unorm', 'bc3-rgba-unorm', 'bc7-rgba-unorm'])(
    '%s keeps an image opaque, black included',
    async (format) => {
      const samples = Array.from({ length: 1024 }, (_, at) =>
        at % 4 === 3 ? 255 : (at >> 2) % 3 ? (at * 37) % 256 : 0,
      );
      const result = await run({ op: 'mips', format, levels: 1 }, [
        encodePng({ width: 16, height: 16, samples }),
      ]);
      const texels = await dawn.read(format, levelsOf(result)[0], 16, 16);
      expect(new Set(texels.filter((_, at) => at % 4 === 3))).toEqual(new Set([255]));
    },
  );

  test('strips join into one image, with the same bytes on any number of threads', async () => {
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
    [{ op: 'mips', format: 'bc7-rgba-unorm', container: 'png' }, /use ktx2 or raw/],
    [{ op: 'mips', format: 'bc7-rgba-unorm', encode: 'uastc' }, /not bc7-rgba-unorm/],
    [{ op: 'mips', format: 'rgba16float', encode: 'uastc' }, /not rgba16float/],
  ] as const)('%j is refused', async ([job, message]) => {
    await expect(run(job, [picture(4, 4)])).rejects.toThrow(message);
  });
});
