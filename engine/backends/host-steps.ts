// Runs one host step on the threads.

import { addCounts, emptyCounts, type Counts } from '../../core/steps/counts.ts';
import { isBlockStep, type BlockStep } from '../../core/steps/blocks.ts';
import type { HostStep } from '../../core/steps/host.ts';
import { createImage, imageBytes, type Image } from '../../core/texture.ts';
import { stripsOf } from '../kernels/host/strips.ts';
import { crop, paste } from '../kernels/host/boxes.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { copyImages, imageBuffers } from './images.ts';
import type { Threads } from './tasks.ts';

type Made = [Image, Counts];

const SMALL_BOX_BYTES = 1 << 20;

function runOnThread(step: HostStep, inputs: Image[], threads: Threads, signal?: AbortSignal): Promise<Made> {
  // Without the graph behind it, which would be copied too.
  const alone = { ...step, inputs: [] } as HostStep;
  return threads.use(
    async (thread) => {
      const copies = await copyImages(inputs);
      return thread.call('runHostStep', [alone, copies], imageBuffers(copies));
    },
    { signal },
  );
}

async function runInStrips(
  step: BlockStep,
  inputs: Image[],
  threads: Threads,
  signal?: AbortSignal,
): Promise<Made> {
  const output = createImage(step);
  const inputStrips = inputs.map(stripsOf);
  const counts = await mapConcurrently(stripsOf(output), threads.size, async ({ height, data }, index) => {
    const own = inputStrips.map((strips) => strips[index]);
    const [image, counted] = await runOnThread({ ...step, height }, own, threads, signal);
    data.set(image.data);
    return counted;
  });
  return [output, counts.reduce(addCounts)];
}

export async function runHostStep(
  step: HostStep,
  inputs: Image[],
  threads: Threads,
  signal?: AbortSignal,
): Promise<Made> {
  if (isBlockStep(step)) return runInStrips(step, inputs, threads, signal);
  // A small box is moved here: a thread would need its own copy of the whole level, even for a crop.
  if (step.kind === 'crop' && imageBytes(step) <= SMALL_BOX_BYTES) return [crop(step, inputs), emptyCounts()];
  if (step.kind === 'paste' && imageBytes(inputs[1]) <= SMALL_BOX_BYTES)
    return [paste(step, [...(await copyImages([inputs[0]])), inputs[1]]), emptyCounts()];
  return runOnThread(step, inputs, threads, signal);
}
