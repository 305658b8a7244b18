// The oracle, run on worker threads: as the judge of a result, and as the `reference` backend.

import { stepsFor, type Outcome, type Step } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';
import type { Evidence } from '../../oracle/judge.ts';
import type { Judgement } from '../../oracle/verdict.ts';
import { byOwnSteps, copyForThread } from '../runtime/messages.ts';
import type { ThreadPool } from '../runtime/thread-pool.ts';
import type { Backend, ExecuteOptions } from './backend.ts';

async function copyImage(image: Image): Promise<Image> {
  return { ...image, data: await copyForThread(image.data) };
}

async function copyImages(images: Map<Step, Image>): Promise<Map<Step, Image>> {
  const copies = new Map<Step, Image>();
  for (const [step, image] of images) copies.set(step, await copyImage(image));
  return copies;
}

export function judgeOnThread(
  threads: ThreadPool,
  evidence: Evidence,
  signal?: AbortSignal,
): Promise<Judgement[]> {
  return threads.use(async (thread) => {
    const images = await copyImages(evidence.images);
    const candidate = evidence.candidate && (await Promise.all(evidence.candidate.map(copyImage)));
    return thread.call('judge', [{ ...evidence, images, candidate }]);
  }, signal);
}

export function referenceBackend(threads: ThreadPool): Backend {
  return {
    name: 'reference',
    async execute(
      wanted: Step[],
      sources: Map<Step, Image>,
      { signal }: ExecuteOptions = {},
    ): Promise<Outcome> {
      const steps = stepsFor(wanted);
      const answer = await threads.use(
        async (thread) => thread.call('evaluate', [steps, wanted, await copyImages(sources)]),
        signal,
      );
      return byOwnSteps(steps, answer);
    },
  };
}
