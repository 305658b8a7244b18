// `tileBytes` works out on the host what tile.as.ts reserves in WASM. Too little would let a twin overwrite its input.

import { expect, test } from 'vitest';
import { createImage } from '../../../../core/texture.ts';
import { KernelMemory } from '../../../../engine/backends/cpu/kernel-memory.ts';
import { compiledKernels, instantiate, memoryBytes } from '../../../../engine/backends/cpu/wasm.ts';
import { resamplePass } from '../../../../engine/kernels/resample/resample.ts';
import { resampled } from '../../../../engine/operations/mips/chain.ts';
import { AVERAGE, randomImage, sourceOf } from '../../../support/backends.ts';

const UNTOUCHED = 0xa5;

/** Runs a twin with its scratch after all else, and finds the last byte that it wrote there. */
function scratchOf(image, size, rule): { asked: number; used: number } {
  const step = resampled(sourceOf(image), size, { ...AVERAGE, ...rule });
  const pass = resamplePass([step]);
  const rows = { first: 0, count: size.height };
  const asked = pass.band(rows).scratchBytes!;
  const memory = new KernelMemory();
  const run = { joined: { main: pass }, inputs: [image], outputs: [createImage(step)], poison: false };
  const { sources, calls } = memory.place(run, rows);
  for (const { from, to } of sources) to.set(from);
  const start = memory.wasm.buffer.byteLength;
  const scratch = memoryBytes(memory.wasm, start + 2 * asked)
    .subarray(start)
    .fill(UNTOUCHED);
  instantiate(compiledKernels(), memory.wasm)([{ ...calls[0], scratch: start }]);
  return { asked, used: scratch.findLastIndex((byte) => byte !== UNTOUCHED) + 1 };
}

// In each, one tile reads as many source texels as any can, and whole numbers use all the room for them.
test.for([
  ['area', [256, 128], [128, 64]],
  ['area', [40, 24], [13, 7]],
  ['lanczos3', [200, 96], [50, 24]],
  ['triangle', [16, 8], [64, 32]],
] as const)('%s from %j to %j ends at the last byte that it asks for', ([filter, from, [width, height]]) => {
  const { asked, used } = scratchOf(
    randomImage('rgba16unorm', from[0], from[1]),
    { width, height },
    { filter },
  );
  expect(used).toBe(asked);
});
