import { expect, test } from 'vitest';
import { FORMATS } from '../../../../core/formats.ts';
import { sourceStep } from '../../../../core/steps/step.ts';
import { createImage } from '../../../../core/texture.ts';
import { compiledKernels, instantiate } from '../../../../engine/backends/cpu/wasm.ts';
import { KernelMemory } from '../../../../engine/backends/cpu/kernel-memory.ts';
import { convertPass } from '../../../../engine/kernels/convert/convert.ts';
import { asRead, converted } from '../../../../engine/planning/conversion.ts';

const runOf = (pass, image) => ({
  joined: { main: pass },
  inputs: [image],
  outputs: [createImage(image)],
  poison: true,
});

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
  const laterStages = [stage('one', 2), stage('zero', 1)];
  const pass = { ...fill(0), band: (rows) => ({ ...fill(0).band(rows), laterStages }) };

  const memory = new KernelMemory();
  const run = runOf(pass, image);
  const { sources, calls, results } = memory.place(run, { first: 0, count: 3 });
  for (const { from, to } of sources) to.set(from);
  instantiate(compiledKernels(), memory.wasm)(calls);
  for (const { from, to } of results) to.set(from);
  expect([...run.outputs[0].data]).toEqual([0, 255, 3]);
});

test('a band that no thread could hold is refused', () => {
  const image = { format: 'rgba32float', width: 32768, height: 8192, data: new Uint8Array(0) } as any;
  const pass = convertPass(converted(asRead(sourceStep(image)), FORMATS.r8unorm) as any);
  const run = { joined: { main: pass }, inputs: [image], outputs: [], poison: false };
  expect(() => new KernelMemory().place(run, { first: 0, count: 8192 })).toThrow(
    /holds at most.*smaller image/,
  );
});
