import { FORMATS } from '../../core/formats.ts';
import type { DecodeStep, RdoStep } from '../../core/steps/blocks.ts';
import { addCounts, emptyCounts, type Counts } from '../../core/steps/counts.ts';
import type { HostStep } from '../../core/steps/host.ts';
import { createImage, imageBytes, type Image } from '../../core/texture.ts';
import { hostStepSeconds } from '../kernels/cost.ts';
import { crop, paste } from '../kernels/host/boxes.ts';
import { hostStepBytes } from '../kernels/host/cost.ts';
import { stripsOf } from '../kernels/host/strips.ts';
import { STRIP_TEXELS } from '../kernels/rdo/limits.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { WeightedSemaphore } from '../runtime/semaphore.ts';
import { SHORT_SECONDS } from '../runtime/thread-pool.ts';
import { copyImages, imageBuffers } from './images.ts';
import type { Threads } from './tasks.ts';

type RunHostStep<Of = HostStep> = (
  step: Of,
  inputs: Image[],
  signal?: AbortSignal,
) => Promise<[Image, Counts]>;

const SMALL_BOX_BYTES = 1 << 20;

/** Runs the host steps of one job on the threads. */
export function hostStepRunner(threads: Threads): RunHostStep {
  // The job's other strips wait here and not in the pool, where every later job would have to wait behind them.
  const turns = new WeightedSemaphore(threads.size);

  const runOnThread: RunHostStep = async (step, inputs, signal) => {
    // Without the graph behind it, which would be copied too.
    const alone = { ...step, inputs: [] } as HostStep;
    const sized = { ...step, inputs } as unknown as HostStep;
    const release = await turns.acquire(1);
    const running = threads.use(
      async (thread) => {
        const copies = await copyImages(inputs);
        return thread.call('runHostStep', [alone, copies], imageBuffers(copies));
      },
      { signal, short: hostStepSeconds(sized) <= SHORT_SECONDS, workingBytes: hostStepBytes(sized) },
    );
    return running.finally(release);
  };

  const decodeInStrips: RunHostStep<DecodeStep> = async (step, [blocks], signal) => {
    const texels = createImage(step);
    const [inputs, outputs] = [blocks, texels].map((image) =>
      stripsOf(image, FORMATS[blocks.format].blockHeight),
    );
    await mapConcurrently(outputs, threads.size, async ({ height, data }, index) => {
      const [strip] = await runOnThread({ ...step, height }, [inputs[index]], signal);
      data.set(strip.data);
    });
    return [texels, emptyCounts()];
  };

  const optimizeInStrips: RunHostStep<RdoStep> = async (step, inputs, signal) => {
    const result = createImage(step);
    const [texels, blocks, outputs] = [...inputs, result].map((image) =>
      stripsOf(image, FORMATS[step.format].blockHeight, STRIP_TEXELS),
    );
    const counts = await mapConcurrently(outputs, threads.size, async ({ height, data }, index) => {
      const [strip, own] = await runOnThread({ ...step, height }, [texels[index], blocks[index]], signal);
      data.set(strip.data);
      return own;
    });
    return [result, counts.reduce(addCounts, emptyCounts())];
  };

  return async (step, inputs, signal) => {
    if (step.kind === 'rdo') return optimizeInStrips(step, inputs, signal);
    if (step.kind === 'decode') return decodeInStrips(step, inputs, signal);
    // A small box is moved here: a thread would need its own copy of the whole level, even for a crop.
    if (step.kind === 'crop' && imageBytes(step) <= SMALL_BOX_BYTES)
      return [crop(step, inputs), emptyCounts()];
    if (step.kind === 'paste' && imageBytes(inputs[1]) <= SMALL_BOX_BYTES)
      return [paste(step, [...(await copyImages([inputs[0]])), inputs[1]]), emptyCounts()];
    return runOnThread(step, inputs, signal);
  };
}
