// The texels that each block format is made from.

import { describe, expect, test } from 'vitest';
import { decodeBlocks } from '../../../../oracle/blocks/decode.ts';
import { imageFrom, texelsOf } from '../../../support/backends.ts';
import { decodedLevels, imagesOf, psnrOfImages } from '../../../support/compressed.ts';
import { pngOf, rawOf, useEngine } from '../../../support/engine.ts';
import { validKtx2 } from '../../../support/ktx.ts';

const kiln = useEngine();
const codes = ({ report }) => report.warnings.map(({ code }) => code);
const flat = (texel, options = {}) => pngOf(4, Array(16).fill(texel), options);

/** A texel of BC6H, whose endpoints have at least 10 of a half's 15 bits. */
function expectLight(texel, expected) {
  for (const [channel, value] of expected.entries())
    expect(Math.abs(texel[channel] - value), `${texel} against ${expected}`).toBeLessThanOrEqual(
      Math.abs(value) / 32,
    );
}

describe('BC4 and BC5', () => {
  // Two 8-bit codes from end to end.
  const ramp = pngOf(
    4,
    Array.from({ length: 16 }, (_, at) => [257 * 100 + 34 * at]),
    { depth: 16, colorType: 'grey' },
  );

  test.each([
    ['bc4-r-unorm', 'r16unorm', 65535],
    ['bc4-r-snorm', 'r16snorm', 65534],
    ['bc5-rg-unorm', 'rg16unorm', 65535],
  ] as const)('%s is encoded from all 16 bits, and measured in them', async (format, texels, peak) => {
    const result = await kiln.run({ op: 'pack', format, verify: true }, [ramp]);
    const [plain] = imagesOf(await kiln.run({ op: 'pack', format: texels }, [ramp]));
    const pair = [plain, decodeBlocks(imagesOf(result)[0], texels)];
    expect(result.report.figures.psnr).toBeCloseTo(psnrOfImages([pair], 2, peak), 2);
    // Rounding to 8 bits alone leaves 58.9 dB.
    expect(result.report.figures.psnr).toBeGreaterThan(65);
    expect(codes(result)).toEqual([]);
  });

  test("so is a pipeline's 16-bit step", async () => {
    const steps = [{ op: 'convolve', role: 'data', kernel: 'box:3', format: 'r16unorm' }, { op: 'mips' }];
    const { options } = await kiln.engine.plan({ op: 'pipeline', steps, format: 'bc4' }, [
      flat([1, 2, 3, 255]),
    ]);
    expect(options.steps[1].format).toBe('r16unorm');
  });

  test('BC7 of such an input warns, and names them', async () => {
    const { warnings } = await kiln.engine.plan({ op: 'mips', format: 'bc7' }, [ramp]);
    expect(warnings).toEqual([{ code: 'precision-lost', message: expect.stringContaining('bc4 and bc5') }]);
  });

  test.each([8, 16])('a normal map of %i bits becomes signed vectors', async (depth) => {
    const codesOf = (vector) =>
      [...vector, 1].map((value) => Math.round(((value + 1) / 2) * (2 ** depth - 1)));
    const result = await kiln.run({ op: 'mips', role: 'normal', format: 'BC5_SNORM', verify: true }, [
      flat(codesOf([-0.6, 0.48, 0.64]), { depth }),
    ]);
    for (const [x, y] of decodedLevels(result, 'rg16snorm').flat()) {
      expect(Math.abs(x / 32767 + 0.6)).toBeLessThan(1 / 127);
      expect(Math.abs(y / 32767 - 0.48)).toBeLessThan(1 / 127);
    }
    expect(codes(result)).toEqual([]);
  });

  test('without a role it would stay unsigned, which warns', async () => {
    const [job, normals] = [{ op: 'mips', format: 'bc5s' }, flat([128, 128, 255, 255])];
    expect(codes(await kiln.run(job, [normals]))).toEqual(['role-guessed']);
    expect(codes(await kiln.run({ ...job, role: 'data' }, [normals]))).toEqual([]);
    expect(codes(await kiln.run(job, [flat([10, 20, 30, 255])]))).toEqual([]);
  });
});

describe('BC6H', () => {
  /** A block of ones, and beside it a block of this texel. */
  function pack(job, texel) {
    const [raw, data] = rawOf(imageFrom('rgba32float', 8, 4, (x) => (x < 4 ? [1, 1, 1, 1] : texel)));
    return kiln.run({ op: 'pack', format: 'bc6h', verify: true, ...raw, ...job }, [data]);
  }

  test.each([
    { op: 'mips' },
    { op: 'pack' },
    { op: 'color' },
    { op: 'convolve', kernel: 'box:3', wrap: 'clamp' },
  ])('%j of sRGB codes holds linear light', async (job) => {
    const result = await kiln.run({ ...job, format: 'bc6h', role: 'color', verify: true }, [
      flat([188, 128, 255, 255]),
    ]);
    expectLight(decodedLevels(result)[0][5], [0.5029, 0.2159, 1]);
    expect([validKtx2(result.bytes()).dataFormatDescriptor[0].transferFunction, codes(result)]).toEqual([
      1,
      [],
    ]);
  });

  test.each([
    [{ op: 'envmap', faceSize: 8 }, 6],
    [{ op: 'atlas', tileSize: 6 }, 1],
  ])('%j keeps light above 1', async (job, faceCount) => {
    const [raw, data] = rawOf(imageFrom('rgba32float', 16, 8, () => [900, 2, 0.25, 1]));
    const result = await kiln.run({ ...job, ...raw, format: 'bc6h', verify: true }, [data]);
    expect([validKtx2(result.bytes()), codes(result)]).toMatchObject([{ vkFormat: 143, faceCount }, []]);
    for (const texel of decodedLevels(result).flat()) expectLight(texel, [900, 2, 0.25]);
  });

  test.each([
    [{}, [NaN, Infinity, 2, 1], [0, 65504, 2], ['non-finite']],
    [{ nonFinite: 'keep' }, [NaN, Infinity, 2, 1], [0, 65504, 2], ['non-finite']],
    [{}, [-3, 4, 2, 1], [0, 4, 2], ['clamped']],
    [{}, [1e6, 4, 2, 1], [65504, 4, 2], ['clamped']],
    [{}, [8, 4, 2, 0.5], [8, 4, 2], ['alpha-dropped']],
    [{ outputAlpha: 'premultiplied' }, [8, 4, 2, 0.5], [4, 2, 1], []],
  ])('%j takes %j as rgb9e5ufloat does', async (job, texel, stored, warnings) => {
    const [result, packed] = [await pack(job, texel), await pack({ ...job, format: 'rgb9e5ufloat' }, texel)];
    expectLight(decodedLevels(result)[0][7], stored);
    expect([codes(result), codes(packed)]).toEqual([warnings, warnings]);
    const { nan, infinite, clamped } = packed.report.figures;
    expect(result.report.figures).toMatchObject({ nan, infinite, clamped });
    expect(validKtx2(result.bytes()).dataFormatDescriptor[0].flags).toBe(0);
    for (const { message } of result.report.warnings) expect(message).not.toContain('rgba16float');
  });

  test.each([{ op: 'mips' }, { op: 'color' }, { op: 'convolve', kernel: 'box:1' }])(
    '%j tells values that are too large from negative ones, and each remedy works',
    async (job) => {
      const warningsOf = async (format) =>
        (await pack({ ...job, format }, [1e6, -3, 2, 1])).report.warnings.map(({ message }) => message);
      expect(await warningsOf('bc6h')).toEqual([
        expect.stringMatching(
          /^16 texels had a magnitude too large for bc6h-rgb-ufloat .*; use a wider format/,
        ),
        expect.stringMatching(/^16 texels had a value below 0, .*; use format=bc6h-rgb-float /),
      ]);
      expect(await warningsOf('bc6h-rgb-float')).toEqual([expect.stringContaining('too large')]);
      expect(await warningsOf('rgba32float')).toEqual([]);
    },
  );

  test('nonFinite=error fails, and keep lets no NaN spread to the next level', async () => {
    await expect(pack({ nonFinite: 'error' }, [NaN, 1, 1, 1])).rejects.toMatchObject({ code: 'non-finite' });
    const last = decodedLevels(await pack({ nonFinite: 'keep', levels: 4 }, [NaN, 1, 1, 1]))[3];
    expectLight(last[0], [0.5, 1, 1]);
  });

  test('a NaN that a blur has spread is warned of', async () => {
    const result = await pack({ op: 'convolve', kernel: 'box:3', nonFinite: 'keep' }, [NaN, 1, 1, 1]);
    expect(result.report.warnings).toEqual([
      { code: 'non-finite', message: expect.stringContaining('bc6h-rgb-ufloat cannot keep') },
    ]);
  });

  test('the signed kind keeps negative values', async () => {
    const result = await pack({ format: 'BC6H_SF16' }, [-3, 4, -0.5, 1]);
    expectLight(decodedLevels(result)[0][7], [-3, 4, -0.5]);
    expect(codes(result)).toEqual([]);
  });

  test('the alpha that it drops weights no level', async () => {
    const [plain] = imagesOf(await pack({ format: 'rg11b10ufloat', levels: 4, onlyLevel: 3 }, [3, 3, 3, 0]));
    expect(texelsOf(plain)).toEqual([[2, 2, 2]]);
    expectLight(decodedLevels(await pack({ levels: 4 }, [3, 3, 3, 0]))[3][0], [2, 2, 2]);
  });
});
