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
import { SHORT_SECONDS, type Loan } from '../runtime/thread-pool.ts';
import { copyImages, imageBuffers } from './images.ts';
import type { Threads } from './tasks.ts';

type Made = [Image, Counts];
type Caller = Pick<Loan, 'job' | 'signal'>;

const SMALL_BOX_BYTES = 1 << 20;

function runOnThread(
  step: HostStep,
  inputs: Image[],
  threads: Threads,
  { job, signal }: Caller,
): Promise<Made> {
  // Without the graph behind it, which would be copied too.
  const alone = { ...step, inputs: [] } as HostStep;
  const sized = { ...step, inputs } as unknown as HostStep;
  return threads.use(
    async (thread) => {
      const copies = await copyImages(inputs);
      return thread.call('runHostStep', [alone, copies], imageBuffers(copies));
    },
    { job, signal, short: hostStepSeconds(sized) <= SHORT_SECONDS, workingBytes: hostStepBytes(sized) },
  );
}

async function runInStrips(
  step: DecodeStep | RdoStep,
  inputs: Image[],
  threads: Threads,
  caller: Caller,
): Promise<Made> {
  const result = createImage(step);
  const cut = (image: Image): Image[] =>
    step.kind === 'rdo'
      ? stripsOf(image, FORMATS[step.format].blockHeight, STRIP_TEXELS)
      : stripsOf(image, FORMATS[inputs[0].format].blockHeight);
  const inputStrips = inputs.map(cut);
  const counts = await mapConcurrently(cut(result), threads.size, async ({ height, data }, index) => {
    const own = inputStrips.map((strips) => strips[index]);
    const [strip, found] = await runOnThread({ ...step, height }, own, threads, caller);
    data.set(strip.data);
    return found;
  });
  return [result, counts.reduce(addCounts, emptyCounts())];
}

export async function runHostStep(
  step: HostStep,
  inputs: Image[],
  threads: Threads,
  caller: Caller = {},
): Promise<Made> {
  if (step.kind === 'rdo' || step.kind === 'decode') return runInStrips(step, inputs, threads, caller);
  // A small box is moved here: a thread would need its own copy of the whole level, even for a crop.
  if (step.kind === 'crop' && imageBytes(step) <= SMALL_BOX_BYTES) return [crop(step, inputs), emptyCounts()];
  if (step.kind === 'paste' && imageBytes(inputs[1]) <= SMALL_BOX_BYTES)
    return [paste(step, [...(await copyImages([inputs[0]])), inputs[1]]), emptyCounts()];
  return runOnThread(step, inputs, threads, caller);
}
