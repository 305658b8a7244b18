// The `encode` steps of an ETC1S result, which one thread runs together once all levels and layers exist.

import type { Outcome } from '../../core/steps/step.ts';
import { textureBytes, type Image } from '../../core/texture.ts';
import { compiledKernels } from '../backends/cpu/wasm.ts';
import { copyImages, imageBuffers } from '../backends/images.ts';
import type { Threads } from '../backends/tasks.ts';
import { etc1sBytes, etc1sSeconds } from '../kernels/etc1s/limits.ts';
import { writesEtc1s, type Plan } from '../planning/plan.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { SHORT_SECONDS } from '../runtime/thread-pool.ts';

/** What the thread takes. Other plans take nothing. */
export function etc1sWork(plan: Plan): { seconds: number; bytes: number } {
  if (!writesEtc1s(plan)) return { seconds: 0, bytes: 0 };
  const { header, blocks, options } = plan;
  const count = textureBytes({ ...header!, format: 'etc1s-rgb-unorm' }) / 8;
  return {
    seconds: etc1sSeconds(count, options.quality as number, blocks![0].effort),
    bytes: etc1sBytes(count),
  };
}

/**
 * Gives `stored[level][layer]` of `texels[level][layer]`, and an outcome for each layer. With `keepsDecoded`, an outcome
 * has the texels of each step, and what they decode to.
 */
export async function runEtc1s(
  plan: Plan,
  texels: Image[][],
  threads: Threads,
  { keepsDecoded, signal }: { keepsDecoded: boolean; signal?: AbortSignal },
): Promise<{ stored: Image[][]; outcomes: Outcome[] }> {
  const steps = plan.blocks!;
  const { format, effort, alphaThreshold, normalChannels } = steps[0];
  const quality = plan.options.quality as number;
  const settings = { format, effort, alphaThreshold, normalChannels, quality, keepsDecoded };
  const { seconds, bytes } = etc1sWork(plan);
  const levels = await threads.use(
    async (thread) => {
      const copies = await mapConcurrently(texels, 1, copyImages);
      return thread.call('encodeEtc1s', [copies, settings, compiledKernels()], imageBuffers(copies.flat()));
    },
    { signal, short: seconds <= SHORT_SECONDS, workingBytes: bytes },
  );

  const outcomes = levels[0].map((): Outcome => ({ images: new Map(), countsByStep: new Map() }));
  for (const [level, step] of steps.entries()) {
    for (const [layer, { counts, decoded }] of levels[level].entries()) {
      outcomes[layer].countsByStep.set(step, counts);
      if (decoded) outcomes[layer].images.set(step.inputs[0], texels[level][layer]).set(step, decoded);
    }
  }
  return { stored: levels.map((layers) => layers.map(({ coded }) => coded)), outcomes };
}
