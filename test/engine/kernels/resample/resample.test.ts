import { describe, expect, test } from 'vitest';
import { TEXEL_FORMAT_NAMES, FORMATS, isFloat, isInteger } from '../../../../core/formats.ts';
import { CpuBackend } from '../../../../engine/backends/cpu/cpu-backend.ts';
import { resampled } from '../../../../engine/operations/mips/chain.ts';
import { ThreadPool } from '../../../../engine/runtime/thread-pool.ts';
import {
  AVERAGE,
  chainOf,
  execute,
  expectSameBytes,
  expectVerified,
  imageFrom,
  randomBits,
  randomImage,
  sourceOf,
  texelsOf,
  useBackends,
} from '../../../support/backends.ts';

const backends = useBackends();
const scalar = new CpuBackend(new ThreadPool(1), 'scalar');
const weighable = (format) => FORMATS[format].channels === 4 && !isInteger(FORMATS[format]);

/** Both backends satisfy the oracle, and give the same bytes where that is promised. */
async function expectAgreement(levels, image, options = {}, label = '') {
  const gpu = await execute(backends.gpu, levels, image, options);
  const cpu = await execute(backends.cpu, levels, image, options);
  expectVerified(gpu, `gpu ${label}`);
  if (isFloat(FORMATS[image.format]) && levels.at(-1).reduction === 'average')
    expectVerified(cpu, `cpu ${label}`);
  else expectSameBytes(gpu, cpu, label);
  return { gpu, cpu };
}

describe.each(TEXEL_FORMAT_NAMES)('%s', (format) => {
  const image = randomImage(format, 37, 22);

  test('means at odd sizes match the oracle', async () => {
    for (const filter of ['area', 'bilinear', 'spd']) {
      for (const alphaWeighted of weighable(format) ? [false, true] : [false]) {
        await expectAgreement(
          chainOf(image, { filter, alphaWeighted }),
          image,
          { general: true },
          `${filter} ${alphaWeighted}`,
        );
      }
    }
  });

  test('folds of any bits match the oracle', async () => {
    const bits = randomBits(format, 37, 22);
    for (const reduction of ['min', 'max', 'minmax']) {
      await expectAgreement(chainOf(bits, { reduction, finite: false }), bits, { general: true }, reduction);
    }
  });

  test('wide filters match the oracle, down and up', async () => {
    for (const [filter, wrap] of [
      ['triangle', 'clamp'],
      ['mitchell', 'mirror'],
      ['lanczos3', 'repeat'],
      ['kaiser', 'clamp'],
    ]) {
      const rule = { ...AVERAGE, filter, wrap: [wrap, 'repeat'], alphaWeighted: weighable(format) };
      const small = resampled(sourceOf(image), { width: 11, height: 9 }, rule);
      await expectAgreement([small, resampled(small, { width: 17, height: 9 }, rule)], image, {}, filter);
    }
  });
});

describe('float means', () => {
  test('the halving kernel rounds every size of half, denormals and ties included, as cpu does', async () => {
    const random = new Uint16Array(randomBits('rg16float', 256, 256).data.buffer);
    // Each 2×2 block has its own exponent, from 0 to 30.
    const halves = random.map((bits, at) => (bits & 0x83ff) | ((((at >> 2) % 128) % 31) << 10));
    const image = { format: 'rg16float', width: 256, height: 256, data: new Uint8Array(halves.buffer) };
    const levels = chainOf(image).slice(0, 3);
    expectSameBytes(await execute(backends.gpu, levels, image), await execute(backends.cpu, levels, image));
  });

  test.each(['rgba16float', 'rgba32float', 'rg11b10ufloat'])(
    '%s of any bits: huge, denormal, NaN and Inf',
    async (format) => {
      const image = randomBits(format, 45, 38);
      for (const filter of ['area', 'lanczos3']) {
        for (const alphaWeighted of [false, weighable(format)]) {
          await expectAgreement(
            chainOf(image, { filter, alphaWeighted, finite: false }),
            image,
            {},
            `${filter} ${alphaWeighted}`,
          );
        }
      }
    },
  );

  test.each([0.1, 1, 3.4028234e38])('a constant %d stays constant', async (value) => {
    for (const [filter, width, height] of [
      ['area', 45, 38],
      ['area', 64, 32],
      ['lanczos3', 45, 38],
    ] as const) {
      const image = imageFrom('r32float', width, height, () => [value]);
      const { gpu, cpu } = await expectAgreement(chainOf(image, { filter }), image);
      const values = [...gpu.results, ...cpu.results].flatMap(texelsOf).flat();
      expect(new Set(values)).toEqual(new Set([Math.fround(value)]));
    }
  });
});

test('every sRGB code survives a constant image', async () => {
  const image = imageFrom('rgba8unorm-srgb', 768, 3, (x) => [Math.floor(x / 3), 0, 255, 255]);
  const level = resampled(sourceOf(image), { width: 256, height: 1 }, AVERAGE);
  const { gpu } = await expectAgreement([level], image);
  expect(texelsOf(gpu.results[0]).map(([red]) => red)).toEqual(
    Array.from({ length: 256 }, (_, code) => code),
  );
});

describe('the tiles of cpu', () => {
  // 150×70 and 75×35 both end in a part of a tile.
  const [width, height] = [150, 70];

  test.each(['rgba8unorm-srgb', 'rgba16snorm', 'rg32sint'])(
    '%s has the bytes of gpu, where alpha is opaque, clear or varied over a whole tile',
    async (format) => {
      const texels = texelsOf(randomBits(format, width, height));
      // The first tile reads only the left 133 columns, and the second none of the left 120.
      const alphas = [
        (x, code) => (x < 136 ? 2 ** 32 : code),
        (x, code) => (x < 110 ? code : 0),
        (_, code) => Math.max(1, code),
      ];
      for (const [index, alphaAt] of alphas.slice(0, weighable(format) ? 3 : 1).entries()) {
        const image = imageFrom(format, width, height, (x, y) =>
          texels[y * width + x].map((code, channel) => (channel === 3 ? alphaAt(x, code) : code)),
        );
        const rule = { filter: 'kaiser', wrap: ['clamp', 'repeat'], alphaWeighted: weighable(format) };
        const levels = chainOf(image, rule).slice(0, 2);
        const cpu = await execute(backends.cpu, levels, image);
        expectSameBytes(await execute(backends.gpu, levels, image), cpu, `alpha ${index}`);
        expectSameBytes(await execute(scalar, levels, image), cpu, `alpha ${index} without SIMD`);
      }
    },
  );

  test.each(['r16float', 'rgba32float'])('%s has the same bytes without SIMD', async (format) => {
    const terms = [0, -0, 0, -0, 1, -1, 0.25, 2 ** -149, NaN, Infinity];
    const picks = randomBits('rgba8unorm', width, height).data;
    // Further down, texels take more of the terms. The first rows hold only zeros of both signs.
    const image = imageFrom(format, width, height, (x, y) =>
      Array.from(
        { length: FORMATS[format].channels },
        (_, channel) => terms[picks[4 * (y * width + x) + channel] % (2 + (y >> 3))],
      ),
    );
    for (const filter of ['area', 'mitchell']) {
      const levels = chainOf(image, { filter, alphaWeighted: weighable(format), finite: false }).slice(0, 2);
      expectSameBytes(
        await execute(scalar, levels, image),
        await execute(backends.cpu, levels, image),
        filter,
      );
    }
  });
});
