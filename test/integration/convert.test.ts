import { describe, expect, test } from 'vitest';
import { TEXEL_FORMAT_NAMES, FORMATS, isFloat, isInteger } from '../../core/formats.ts';
import { floatBits } from '../../engine/kernels/shared/pass.ts';
import { srgbLight } from '../../engine/kernels/shared/srgb-tables.ts';
import { converted } from '../../engine/planning/conversion.ts';
import { countConvert } from '../../oracle/convert.ts';
import {
  execute,
  expectSameBytes,
  expectVerified,
  randomBits,
  randomImage,
  sourceOf,
  useBackends,
} from '../support/backends.ts';

const backends = useBackends();

/** Converts to every format at once. `exact` says for which of them both backends must give the same bytes. */
async function expectConversions(image, srgb, changes, formats, exact = (_format) => true) {
  const read = { step: sourceOf(image), srgb };
  const levels = formats
    .map((format) => converted(read, FORMATS[format], changes))
    .filter(({ kind }) => kind === 'convert');
  const gpu = await execute(backends.gpu, levels, image);
  const cpu = await execute(backends.cpu, levels, image);
  for (const [index, step] of levels.entries()) {
    const label = `to ${step.format} ${JSON.stringify(changes)}`;
    expectVerified({ ...gpu, levels: [step] }, `gpu ${label}`);
    expectVerified({ ...cpu, levels: [step] }, `cpu ${label}`);
    if (exact(step.format))
      expectSameBytes({ results: [gpu.results[index]] }, { results: [cpu.results[index]] }, label);
    if (changes.alpha) continue;
    const counts = countConvert(step, image).counts;
    const expected = {
      ...counts,
      maxRelativeError: srgb ? expect.any(Number) : expect.closeTo(counts.maxRelativeError, 5),
    };
    expect(gpu.countsByStep.get(step), `gpu ${label}`).toEqual(expected);
    expect(cpu.countsByStep.get(step), `cpu ${label}`).toEqual(expected);
  }
}

const fractional = TEXEL_FORMAT_NAMES.filter((name) => !isInteger(FORMATS[name]));

describe.each(TEXEL_FORMAT_NAMES.filter((name) => !/^(r|rg)(8|16)[us]/.test(name) || name === 'r16unorm'))(
  'from %s',
  (from) => {
    const srgb = FORMATS[from].encoding === 'srgb';

    test('any bits, to every format', async () => {
      await expectConversions(randomBits(from, 23, 9), srgb, { makeFinite: true }, TEXEL_FORMAT_NAMES);
    });

    test('ordinary values, with the largest error measured', async () => {
      await expectConversions(
        randomImage(from, 23, 9),
        srgb,
        { measure: isFloat(FORMATS[from]) },
        TEXEL_FORMAT_NAMES,
      );
    });
  },
);

describe.each(['rgba32float', 'rgba16float', 'rgba16unorm', 'rgba16snorm', 'rgba8unorm', 'rgba32sint'])(
  'from %s',
  (from) => {
    test('rounded outward, keeping NaN and Inf', async () => {
      const formats = TEXEL_FORMAT_NAMES.filter(
        (name) => /^rg(ba)?\d+(?!unorm-)/.test(name) && !name.includes('srgb'),
      );
      for (const image of [randomBits(from, 31, 9), randomImage(from, 31, 9)]) {
        await expectConversions(image, false, { rounding: ['down', 'up', 'nearest', 'up'] }, formats);
      }
    });
  },
);

describe.each([
  ['rgba8unorm', false],
  ['rgba8unorm-srgb', true],
  ['rgba16unorm', false],
  ['rgba16unorm', true],
  ['rgba16float', false],
  ['rgba32float', false],
])('from %s, sRGB: %s', (from, srgb) => {
  test.each(['keep', 'premultiply', 'unpremultiply'])('alpha: %s', async (alpha) => {
    for (const image of [randomBits(from, 31, 9), randomImage(from, 31, 9)]) {
      await expectConversions(image, srgb, { alpha }, fractional, () => !isFloat(FORMATS[from]));
    }
  });
});

test.each(['rgba8unorm', 'rgba8unorm-srgb'])(
  'floats on either side of every threshold of %s',
  async (format) => {
    const srgb = format.endsWith('srgb');
    const bits = Int32Array.from({ length: 4 * 5 * 255 }, (_, at) => {
      const encoded = (Math.floor(at / 20) + 0.5) / 255;
      return floatBits(srgb && at % 4 < 3 ? srgbLight(encoded) : encoded) + (Math.floor(at / 4) % 5) - 2;
    });
    const ends = Float32Array.of(
      0,
      -0,
      1,
      1e-40,
      -1e-40,
      0,
      0,
      0,
      1,
      1,
      1,
      1.0000001,
      3e38,
      -3e38,
      2 ** -13,
      1e-4,
    );
    const data = new Uint8Array(Buffer.concat([new Uint8Array(bits.buffer), new Uint8Array(ends.buffer)]));
    const image = { format: 'rgba32float', width: data.length / 16, height: 1, data };
    for (const channels of [undefined, [0, 1, 2, 'one']])
      await expectConversions(image, false, { channels }, [format]);
  },
);

test.each([
  ['rgba8unorm-srgb', 'rgba32float', { makeFinite: true }],
  ['rgba32float', 'rgb9e5ufloat', { measure: true }],
  ['rgba16float', 'rgba8unorm-srgb', { alpha: 'unpremultiply', channels: [2, 1, 'zero', 3] }],
  ['rg16sint', 'r8snorm', {}],
])(
  "a large image from %s to %s has the same bytes by a software adapter's own shader",
  async (from, to, changes) => {
    const image = randomBits(from, 512, 256);
    const step = converted(
      { step: sourceOf(image), srgb: from.endsWith('srgb') },
      FORMATS[to],
      changes as any,
    );
    const own = await execute(backends.gpu, [step], image, { tiled: false, bandBytes: 1 << 19 });
    const general = await execute(backends.gpu, [step], image, { tiled: true });
    expectSameBytes(own, general);
    expect(own.countsByStep).toEqual(general.countsByStep);
  },
);
