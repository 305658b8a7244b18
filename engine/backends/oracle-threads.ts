// The oracle, run on worker threads: as the judge of a result, and as the `reference` backend.

import { stepsFor, type Outcome, type Step } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';
import type { Findings, Strip } from '../../oracle/blocks/judge.ts';
import type { Evidence } from '../../oracle/judge.ts';
import type { Judgement } from '../../oracle/verdict.ts';
import type { Backend, ExecuteOptions } from './backend.ts';
import { copyImages, imageBuffers } from './images.ts';
import type { Threads } from './tasks.ts';

/** Copies of the images that `outputs` are made from, and of their own. */
async function copiesFor(outputs: Step[], images: Map<Step, Image>): Promise<Map<Step, Image>> {
  const steps = stepsFor(outputs).filter((step) => images.has(step));
  const copies = await copyImages(steps.map((step) => images.get(step)!));
  return new Map(steps.map((step, index) => [step, copies[index]]));
}

export function judgeOnThread(
  threads: Threads,
  evidence: Evidence,
  signal?: AbortSignal,
): Promise<Judgement[]> {
  return threads.use(
    async (thread) => {
      const images = await copiesFor(evidence.levels, evidence.images);
      const candidate = evidence.candidate && (await copyImages(evidence.candidate));
      const transfer = imageBuffers([...images.values(), ...(candidate ?? [])]);
      return thread.call('judge', [{ ...evidence, images, candidate }], transfer);
    },
    { signal },
  );
}

export function judgeStripOnThread(threads: Threads, strip: Strip, signal?: AbortSignal): Promise<Findings> {
  return threads.use(
    async (thread) => {
      const [input, blocks] = await copyImages([strip.input, strip.blocks]);
      return thread.call('judgeStrip', [{ ...strip, input, blocks }], imageBuffers([input, blocks]));
    },
    { signal },
  );
}

export function referenceBackend(threads: Threads): Backend {
  async function execute(
    wanted: Step[],
    sources: Map<Step, Image>,
    { signal }: ExecuteOptions = {},
  ): Promise<Outcome> {
    const steps = stepsFor(wanted);
    const made = await threads.use(
      async (thread) => {
        const copies = await copiesFor(wanted, sources);
        return thread.call('evaluate', [steps, wanted, copies], imageBuffers([...copies.values()]));
      },
      { signal },
    );
    const outcome: Outcome = { images: new Map(), countsByStep: new Map() };
    for (const [index, [image, counts]] of made.entries()) {
      if (image) outcome.images.set(steps[index], image);
      if (counts) outcome.countsByStep.set(steps[index], counts);
    }
    return outcome;
  }
  return { name: 'reference', execute };
}
