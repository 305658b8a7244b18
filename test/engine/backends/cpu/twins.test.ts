import { expect, test } from 'vitest';
import { sourceStep } from '../../../../core/steps/step.ts';
import { createImage } from '../../../../core/texture.ts';
import { missingKernel } from '../../../../engine/backends/cpu/twins.ts';
import { compiledKernels, instantiate } from '../../../../engine/backends/cpu/wasm.ts';
import { KernelMemory } from '../../../../engine/backends/cpu/kernel-memory.ts';
import { convertPass } from '../../../../engine/kernels/convert/convert.ts';
import { convolved } from '../../../../engine/operations/convolve/convolve-strategy.ts';
import { chainOf } from '../../../support/backends.ts';

const shape = { format: 'rgba32float', width: 64, height: 64 } as any;
const blur = {
  kernel: { width: 3, height: 1, weights: Float32Array.of(1, 2, 1) },
  wrap: 'zero',
  finite: true,
} as any;

test('a chain needs no kernel that is missing, even where its halving kernel has no twin', () => {
  expect(missingKernel(chainOf(shape))).toBeUndefined();
});

test('a missing kernel is named, also behind a host step', () => {
  const sums = convolved(sourceStep(shape), blur, 'direct');
  expect(missingKernel([sums])).toBe('convolveDirect');
  expect(missingKernel([{ ...shape, kind: 'bleed', inputs: [sums] }])).toBe('convolveDirect');
  expect(missingKernel([{ ...shape, kind: 'bleed', inputs: sums.inputs }])).toBeUndefined();
});

const runOf = (pass, image) => ({ pass, inputs: [image], outputs: [createImage(image)], poison: true });

test("a band's later stages run in order, each with its own parameters", () => {
  const image = { format: 'r8unorm', width: 1, height: 3, data: Uint8Array.of(1, 2, 3) } as any;
  const rounding = Array(4).fill('nearest');
  const fill = (pick) =>
    convertPass({
      ...image,
      kind: 'convert',
      inputs: [sourceStep(image)],
      channels: [pick, pick, pick, pick],
      alpha: 'keep',
      rounding,
      makeFinite: false,
      measure: false,
    });
  const stage = (pick, count) =>
    ({
      kernel: fill(pick).kernel,
      params: fill(pick).band({ first: 0, count }).params,
      workgroups: [1, 1],
    }) as any;
  const pass = fill(0);
  const band = { ...pass.band({ first: 0, count: 3 }), laterStages: [stage('one', 2), stage('zero', 1)] };

  const memory = new KernelMemory();
  const run = runOf(pass, image);
  const { sources, call, results } = memory.place(run, band);
  for (const { from, to } of sources) to.set(from);
  instantiate(compiledKernels(), memory.wasm)(call);
  for (const { from, to } of results) to.set(from);
  expect([...run.outputs[0].data]).toEqual([0, 255, 3]);
});
