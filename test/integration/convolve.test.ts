import { describe, expect, it } from 'vitest';
import { FORMATS } from '../../core/formats.ts';
import { convolvePass } from '../../engine/kernels/convolve/convolve.ts';
import { convolved } from '../../engine/operations/convolve/convolve-strategy.ts';
import { noise } from '../../fixtures/content.ts';
import { expectConvolve } from '../../oracle/convolve.ts';
import { judge } from '../../oracle/judge.ts';
import {
  execute,
  expectSameBytes,
  imageFrom,
  randomBits,
  randomImage,
  sourceOf,
  texelsOf,
  useBackends,
  verifiedOnAll,
} from '../support/backends.ts';

const backends = useBackends({ featureLevel: 'compatibility' });
const WRAPS = ['zero', 'repeat', 'clamp'] as const;

/** Asymmetric, and of both signs. */
function randomKernel(width, height) {
  const bytes = noise(width, height, 7).filter((_, at) => at % 4 === 0);
  return { width, height, weights: Float32Array.from(bytes, (byte) => (byte - 100) / 77) };
}

function stepFor(image, kernel, wrap, strategy, changes = {}) {
  return { ...convolved(sourceOf(image), { kernel, wrap, finite: true, ...changes }, strategy), ...changes };
}

/** The run of `gpu`, then that of `cpu`. */
async function verified(step, image, options = {}) {
  return Object.values(await verifiedOnAll(backends, [step], image, options));
}

const valuesOf = ({ results }) => texelsOf(results[0]).flat();

/** The two results lie within the sum of their bounds, which is small beside the values. */
async function expectAgreement(image, kernel, wrap, fft, options = {}) {
  const steps = [stepFor(image, kernel, wrap, 'direct'), stepFor(image, kernel, wrap, 'fft', { fft })];
  const direct = (await verified(steps[0], image, options)).map(valuesOf);
  const spectral = (await verified(steps[1], image, options)).map(valuesOf);
  const { channels } = FORMATS[image.format];
  const bounds = steps.map((step) => expectConvolve(step, [image]));
  let [largest, widest, outside] = [0, 0, 0];
  for (let texel = 0; texel < image.width * image.height; texel++) {
    const [a, b] = bounds.map((at) => at(texel % image.width, Math.floor(texel / image.width)).margin);
    for (let c = 0; c < channels; c++) {
      const at = texel * channels + c;
      outside += direct.filter(
        (values, run) => !(Math.abs(values[at] - spectral[run][at]) <= a[c] + b[c]),
      ).length;
      largest = Math.max(largest, Math.abs(direct[0][at]));
      widest = Math.max(widest, a[c] + b[c]);
    }
  }
  expect(outside).toBe(0);
  expect(widest).toBeLessThan(largest / 50);
}

describe.each(WRAPS)('direct and FFT agree under wrap=%s', (wrap) => {
  it('across chunk seams', () =>
    expectAgreement(randomImage('r32float', 131, 70), randomKernel(9, 5), wrap, [64, 64]));

  it('across band seams, in four channels', () =>
    expectAgreement(randomImage('rgba32float', 13, 23), randomKernel(3, 11), wrap, [64, 64], {
      bandBytes: 2000,
    }));

  it('with a kernel larger than the image', () =>
    expectAgreement(randomImage('rg32float', 5, 3), randomKernel(17, 13), wrap, [64, 64]));
});

it('transforms lengths that are no power of four', () =>
  expectAgreement(randomImage('r32float', 130, 20), randomKernel(5, 7), 'repeat', [128, 128]));

it('transforms a last band that is shorter than a chunk', () =>
  expectAgreement(randomImage('rgba32float', 70, 131), randomKernel(3, 7), 'clamp', [64, 128], {
    bandBytes: 2000,
  }));

it('an FFT has the same bytes in the workgroups of either kind of adapter', async () => {
  const image = randomImage('rg32float', 70, 40);
  const step = stepFor(image, randomKernel(5, 7), 'zero', 'fft', { fft: [128, 64] });
  expectSameBytes(
    await execute(backends.gpu, [step], image, { tiled: true }),
    await execute(backends.gpu, [step], image, { tiled: false }),
  );
});

it('takes a kernel in pieces when it has more taps than one loop may', async () => {
  const image = randomImage('r32float', 5, 6);
  const step = stepFor(image, randomKernel(301, 255), 'repeat', 'direct');
  expect(convolvePass(step).band({ first: 0, count: 6 }).laterStages.length).toBeGreaterThan(10);
  await verified(step, image);
});

it('keeps NaN and Inf to the texels whose weights reach them', async () => {
  const special = { '1,1': Infinity, '3,1': Infinity, '6,3': Number.NaN };
  const image = imageFrom('r32float', 8, 4, (x, y) => [special[`${x},${y}`] ?? 1]);
  const kernel = { width: 3, height: 1, weights: Float32Array.of(1, 0, -1) };
  const runs = await verified(stepFor(image, kernel, 'clamp', 'direct', { finite: false }), image);
  for (const values of runs.map(valuesOf)) {
    expect(values.slice(8, 16)).toEqual([Infinity, 0, Number.NaN, 0, -Infinity, 0, 0, 0]);
    expect(values.slice(24)).toEqual([0, 0, 0, 0, 0, Number.NaN, 0, Number.NaN]);
  }

  const bits = randomBits('rgba32float', 19, 21);
  await verified(stepFor(bits, randomKernel(5, 3), 'zero', 'direct', { finite: false }), bits);
});

it.each(['direct', 'fft'])('%s neither overflows on the way nor makes an Inf', async (strategy) => {
  const image = imageFrom('r32float', 9, 9, (x) => [x < 6 ? 3e38 : -3e38]);
  const kernel = { width: 3, height: 1, weights: Float32Array.of(8, 8, -15) };
  for (const values of (await verified(stepFor(image, kernel, 'clamp', strategy), image)).map(valuesOf)) {
    expect(values[2] / 3e38).toBeCloseTo(1, 3);
    expect(values[5]).toBe(-(2 ** 128 - 2 ** 104));
  }
});

it.each(['direct', 'fft'])('the bound of %s tells convolution from correlation', async (strategy) => {
  const image = randomImage('r32float', 12, 12);
  const kernel = randomKernel(5, 5);
  const step = stepFor(image, kernel, 'zero', strategy);
  const [{ images }] = await verified(step, image);
  step.kernel = { ...kernel, weights: kernel.weights.toReversed() };
  expect(judge({ levels: [step], images, layer: 0 })[0].mismatches).toBeGreaterThan(140);
});
