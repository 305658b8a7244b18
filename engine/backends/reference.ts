// The `reference` backend: the oracle, on a worker thread.

import { stepsFor, type Outcome, type Step } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';
import type { Backend, ExecuteOptions } from './backend.ts';
import { copyImages, imageBuffers } from './images.ts';
import type { Threads } from './tasks.ts';

/** Copies of the images that `outputs` are made from, and of their own. */
async function copiesFor(outputs: Step[], images: Map<Step, Image>): Promise<Map<Step, Image>> {
  const steps = stepsFor(outputs).filter((step) => images.has(step));
  const copies = await copyImages(steps.map((step) => images.get(step)!));
  return new Map(steps.map((step, index) => [step, copies[index]]));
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
