import type { Counts } from '../../core/steps/counts.ts';
import { isHostStep } from '../../core/steps/host.ts';
import { stepsFor, type Outcome, type Step } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import type { Backend, ExecuteOptions } from './backend.ts';
import { runHostStep } from './host-steps.ts';
import type { Threads } from './tasks.ts';

/** Runs the host steps on `threads`, and gives `kernels` all that can be made between them. */
export function withHostSteps(kernels: Backend, threads: Threads): Backend {
  async function execute(
    wanted: Step[],
    sources: Map<Step, Image>,
    options: ExecuteOptions = {},
  ): Promise<Outcome> {
    const images = new Map(sources);
    const countsByStep = new Map<Step, Counts>();
    const unblocked = (step: Step): boolean => !stepsFor([step], images).some(isHostStep);

    while (wanted.some((step) => !images.has(step))) {
      const pending = stepsFor(wanted, images);
      const ready = pending.filter(isHostStep).filter(({ inputs }) => inputs.every(unblocked));
      // What a blocked step reads is kept, so that nothing is made twice.
      const read = pending.filter((step) => !unblocked(step)).flatMap(({ inputs }): Step[] => inputs);
      const next = [...new Set([...wanted, ...read])].filter((step) => !images.has(step) && unblocked(step));
      if (next.length > 0) {
        const outcome = await kernels.execute(next, images, options);
        for (const [step, image] of outcome.images) images.set(step, image);
        for (const [step, counts] of outcome.countsByStep) countsByStep.set(step, counts);
        options.onImages?.(images);
      }
      await mapConcurrently(ready, threads.size, async (step) => {
        const inputs = step.inputs.map((input) => images.get(input)!);
        const [image, counts] = await runHostStep(step, inputs, threads, options);
        images.set(step, image);
        countsByStep.set(step, counts);
      });
    }
    return { images: new Map(wanted.map((step) => [step, images.get(step)!])), countsByStep };
  }
  return { name: kernels.name, execute };
}
