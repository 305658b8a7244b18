import { describe, expect, test } from 'vitest';
import { SPACES } from '../../../../core/color/space.ts';
import { FORMATS } from '../../../../core/formats.ts';
import { parseProfile } from '../../../../core/icc/profile.ts';
import { CpuBackend } from '../../../../engine/backends/cpu/cpu-backend.ts';
import { colorPass } from '../../../../engine/kernels/color/color.ts';
import {
  COLORANTS,
  curvTag,
  iccProfile,
  matrixProfile,
  paraTag,
  SRGB_CURVE,
} from '../../../../fixtures/icc.ts';
import { countColor } from '../../../../oracle/color.ts';
import { imageOf } from '../../../../oracle/evaluate.ts';
import {
  execute,
  expectSameBytes,
  expectVerified,
  imageFrom,
  randomBits,
  randomImage,
  sourceOf,
  texelsOf,
  threads,
  useBackends,
} from '../../../support/backends.ts';

const backends = useBackends();
const scalar = new CpuBackend(threads, 'scalar');

const spaceIn = (bytes) => (parseProfile(bytes) as any).space;
const sampled = curvTag(Array.from({ length: 1024 }, (_, i) => Math.round(65535 * (i / 1023) ** 2.2)));
const ODD = {
  mixed: spaceIn(matrixProfile(COLORANTS.p3, [SRGB_CURVE, curvTag([461]), curvTag([])])),
  lifted: spaceIn(matrixProfile(COLORANTS.srgb, [paraTag(2, [2, 0.9, 0, 0.19])])),
  sampled: spaceIn(matrixProfile(COLORANTS.p3, [sampled])),
  steep: spaceIn(matrixProfile(COLORANTS.srgb, [paraTag(0, [4])])),
  overlapping: spaceIn(matrixProfile(COLORANTS.srgb, [paraTag(3, [2.222, 0.91, 0.09, 0.23, 0.081])])),
  grey: spaceIn(iccProfile('GRAY', { kTRC: curvTag([563]) })),
};
const ALL = [...Object.values(SPACES), ...Object.values(ODD)];
const PAIRS = ALL.map((space, index) => [space, ALL[(index + 5) % ALL.length]]);

function stepOf(image, format, from, to, changes = {}) {
  const { width, height } = image;
  const plain = { encodedFloats: false, unpremultiply: false, premultiply: false, makeFinite: true };
  return {
    kind: 'color',
    inputs: [sourceOf(image)],
    format,
    width,
    height,
    from,
    to,
    ...plain,
    ...changes,
  } as any;
}

/** Runs the step on every backend, checks each against the oracle, and returns the outcomes of gpu and cpu. */
async function checked(step, image, options = {}) {
  const outcomes = await Promise.all(
    [backends.gpu, backends.cpu, scalar].map((backend) => execute(backend, [step], image, options)),
  );
  const label = `${image.format} to ${step.format}`;
  expectVerified(outcomes[0], `gpu, ${label}`);
  expectVerified(outcomes[1], `cpu, ${label}`);
  expectSameBytes(outcomes[1], outcomes[2], `scalar, ${label}`);
  return outcomes.slice(0, 2);
}

function exactly(step, image) {
  return texelsOf(imageOf(step, new Map([[step.inputs[0], image]])));
}

describe.each(['rgba8unorm', 'rgba16unorm'])('%s', (format) => {
  const last = 2 ** FORMATS[format].bits[0] - 1;

  test('is within one code of float64 between any spaces, and passes alpha through', async () => {
    const image = randomBits(format, 37, 11);
    for (const [from, to] of PAIRS) {
      const step = stepOf(image, format, from, to);
      const wanted = exactly(step, image).flat();
      for (const { results } of await checked(step, image)) {
        const texels = texelsOf(results[0]);
        expect(Math.max(...texels.flat().map((code, i) => Math.abs(code - wanted[i])))).toBeLessThanOrEqual(
          1,
        );
        expect(texels.map((texel) => texel[3])).toEqual(texelsOf(image).map((texel) => texel[3]));
      }
    }
  });

  test('keeps greys grey and within one code, from black up, and white white', async () => {
    const image = imageFrom(format, 256, 2, (x, y) => Array(4).fill(y === 0 ? x : last - x));
    for (const [from, to] of PAIRS.filter((pair) => !pair.includes(ODD.mixed) && pair[0] !== ODD.lifted)) {
      const step = stepOf(image, format, from, to);
      const wanted = exactly(step, image);
      for (const { results } of await checked(step, image)) {
        const texels = texelsOf(results[0]);
        expect(texels.filter(([r, g, b], i) => r !== g || g !== b || Math.abs(r - wanted[i][0]) > 1)).toEqual(
          [],
        );
        expect([texels[0][0], texels[256][0]]).toEqual([0, last]);
      }
    }
  });

  test('changes nothing within one space', async () => {
    const image = imageFrom(format, 256, 2, (x, y) => [x, last - x, y * (last - 3), x]);
    for (const space of [SPACES.srgb, SPACES['adobe-rgb'], SPACES.rec2020]) {
      for (const outcome of await checked(stepOf(image, format, space, space), image))
        expectSameBytes(outcome, { results: [image] });
    }
  });
});

test('8-bit results are the same bytes on gpu and cpu, in either byte order and in bands', async () => {
  for (const [index, [from, to]] of PAIRS.filter(
    ([, to]) => ![ODD.steep, ODD.sampled, ODD.lifted].includes(to),
  ).entries()) {
    const image = randomBits(index % 2 ? 'bgra8unorm' : 'rgba8unorm', 41, 9, index);
    const step = stepOf(image, index % 3 ? 'rgba8unorm' : 'bgra8unorm', from, to);
    expect(colorPass(step).kernel.name).toBe('colorBytes');
    const [gpu, cpu] = await checked(step, image, { bandBytes: 700 });
    expectSameBytes(gpu, cpu);
  }
});

const COLOR_FORMATS = Object.values(FORMATS)
  .filter(({ codec }) => !codec)
  .filter(({ encoding }) => !/int|snorm/.test(encoding))
  .map(({ name }) => name);
const TREATMENTS = [
  {},
  { unpremultiply: true },
  { premultiply: true },
  { unpremultiply: true, premultiply: true },
  { premultiply: true, background: [1, 0.25, 0] },
  { unpremultiply: true, premultiply: true, background: [0, 0.5, 1] },
];

test('reads and writes every format of colour, with every treatment of alpha', async () => {
  for (const [index, format] of COLOR_FORMATS.entries()) {
    const [from, to] = PAIRS[index % PAIRS.length];
    const [own, rgba] = [
      randomImage(format, 13, 7),
      randomImage(index % 2 ? 'rgba16float' : 'rgba8unorm', 13, 7),
    ];
    const [, banded] = await checked(stepOf(own, 'rgba16unorm', from, to), own, { bandBytes: 300 });
    expect(banded.results).toEqual((await execute(backends.cpu, banded.levels, own)).results);
    for (const treatment of TREATMENTS) await checked(stepOf(rgba, format, from, to, treatment), rgba);
  }
});

test('takes floats of any bits, and counts NaN, Inf and what is out of range', async () => {
  for (const input of ['rgba32float', 'rgba16float']) {
    const image = randomBits(input, 40, 20);
    for (const format of ['rgba32float', 'rgba16float', 'rgb9e5ufloat', 'rgba8unorm']) {
      for (const changes of [
        {},
        { makeFinite: false, unpremultiply: true },
        { encodedFloats: true, makeFinite: false },
      ]) {
        const step = stepOf(image, format, SPACES.prophoto, SPACES.srgb, changes);
        for (const { countsByStep } of await checked(step, image))
          expect(countsByStep.get(step)).toEqual(countColor(step, image).counts);
      }
    }
  }
});

test('the oracle refuses a result that is one 16-bit code off', async () => {
  const image = imageFrom('rgba16unorm', 1, 1, () => [30000, 30000, 30000, 65535]);
  const outcome = await execute(
    backends.cpu,
    [stepOf(image, 'rgba16unorm', SPACES.srgb, SPACES['display-p3'])],
    image,
  );
  expectVerified(outcome);
  outcome.results[0].data[0]++;
  expect(() => expectVerified(outcome)).toThrow(/mismatches|deeply equal/);
});
