import { expect, test } from 'vitest';
import { FORMATS } from '../../../../core/formats.ts';
import { CpuBackend } from '../../../../engine/backends/cpu/cpu-backend.ts';
import { joinPasses, passesOf } from '../../../../engine/backends/cpu/joined-passes.ts';
import { lower, WASM_FUSION } from '../../../../engine/kernels/lower.ts';
import { resolveKernel } from '../../../../engine/operations/convolve/convolve-kernel.ts';
import { convolved } from '../../../../engine/operations/convolve/convolve-strategy.ts';
import { asRead, converted } from '../../../../engine/planning/conversion.ts';
import {
  execute,
  expectSameBytes,
  expectVerified,
  randomBits,
  sourceOf,
  threads,
} from '../../../support/backends.ts';

const cpu = new CpuBackend(threads);

function blurOf(image, kernel, strategy) {
  const read = { step: sourceOf(image), srgb: image.format.endsWith('srgb') };
  const floats = converted(read, FORMATS.rgba32float, { makeFinite: true });
  const convolution = {
    kernel: resolveKernel(kernel, undefined).kernel,
    wrap: 'repeat',
    finite: true,
  } as const;
  const last = converted(asRead(convolved(floats, convolution, strategy)), FORMATS['rgba8unorm-srgb']);
  return { source: read.step, floats, last };
}

const lengthsOf = (wanted) =>
  joinPasses(lower(wanted, WASM_FUSION), wanted).map((joined) => passesOf(joined).length);

test.each([
  ['rgba8unorm-srgb', 'sharpen', 'direct', [3]],
  ['rgba8unorm', 'gaussian:1', 'direct', [2, 2]],
  ['rgba8unorm-srgb', 'sharpen', 'fft', [3]],
  // NaN and Inf in the rows that bands share must be counted once.
  ['rgba16float', 'sharpen', 'direct', [1, 2]],
])(
  '%s under %s, %s, has the bytes and counts of its passes on their own',
  async (format, kernel, strategy, lengths) => {
    const image = randomBits(format, 90, 140);
    const { source, floats, last } = blurOf(image, kernel, strategy);
    expect(lengthsOf([last])).toEqual(lengths);

    const apart = await execute(cpu, [last], image, { bandBytes: 20_000 });
    expectVerified(apart);
    const joined = await cpu.execute([last], new Map([[source, image]]), { bandBytes: 20_000, poison: true });
    expectSameBytes({ results: [joined.images.get(last)] }, apart);
    expect(joined.countsByStep.get(last)).toEqual(apart.countsByStep.get(last));
    expect(joined.countsByStep.get(floats)?.nan ?? 0).toBe(apart.countsByStep.get(floats).nan);
  },
);

test('an image that is wanted is made', () => {
  const { floats, last } = blurOf(randomBits('rgba8unorm', 4, 4), 'sharpen', 'direct');
  expect([lengthsOf([floats, last]), lengthsOf([last.inputs[0], last])]).toEqual([
    [1, 2],
    [2, 1],
  ]);
});
