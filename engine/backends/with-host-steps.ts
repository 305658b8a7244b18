import type { Counts } from '../../core/steps/counts.ts';
import { isHostStep, type HostStep } from '../../core/steps/host.ts';
import { stepsFor, type Outcome, type Step } from '../../core/steps/step.ts';
import { imageBytes, type Image } from '../../core/texture.ts';
import { crop, paste } from '../kernels/host/boxes.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { copyForThread } from '../runtime/messages.ts';
import type { ThreadPool } from '../runtime/thread-pool.ts';
import type { Backend, ExecuteOptions } from './backend.ts';

const SMALL_BOX_BYTES = 1 << 20;

/** A small box is moved here: a thread would need its own copy of the whole level, even for a crop. */
async function moveSmallBox(step: HostStep, images: Map<Step, Image>): Promise<Image | undefined> {
  const inputs = step.inputs.map((input) => images.get(input)!);
  if (step.kind === 'crop' && imageBytes(step) <= SMALL_BOX_BYTES) return crop(step, inputs);
  if (step.kind !== 'paste' || imageBytes(inputs[1]) > SMALL_BOX_BYTES) return undefined;
  return paste(step, [{ ...inputs[0], data: await copyForThread(inputs[0].data) }, inputs[1]]);
}

/** A backend that runs host steps on `threads`, and gives `kernels` all that can be made between them. */
export function withHostSteps(kernels: Backend, threads: ThreadPool): Backend {
  async function execute(
    wanted: Step[],
    sources: Map<Step, Image>,
    options: ExecuteOptions = {},
  ): Promise<Outcome> {
    const images = new Map(sources);
    const countsByStep = new Map<Step, Counts>();
    const runOnThread = (step: HostStep): Promise<void> =>
      threads.use(async (thread) => {
        const inputs: Image[] = [];
        for (const input of step.inputs)
          inputs.push({ ...images.get(input)!, data: await copyForThread(images.get(input)!.data) });
        const [image, counts] = await thread.call('runHostStep', [step, inputs]);
        images.set(step, image);
        countsByStep.set(step, counts);
      }, options.signal);

    while (wanted.some((step) => !images.has(step))) {
      const pending = stepsFor(wanted, images);
      const unblocked = (step: Step): boolean => !stepsFor([step], images).some(isHostStep);
      const ready = pending.filter(isHostStep).filter(({ inputs }) => inputs.every(unblocked));
      // What a blocked step reads is kept, so that nothing is made twice.
      const needed = [
        ...wanted,
        ...pending.filter((step) => !unblocked(step)).flatMap(({ inputs }) => inputs),
      ];
      const outcome = await kernels.execute([...new Set(needed)].filter(unblocked), images, options);
      for (const [step, image] of outcome.images) images.set(step, image);
      for (const [step, counts] of outcome.countsByStep) countsByStep.set(step, counts);
      await mapConcurrently(ready, threads.size, async (step) => {
        const moved = await moveSmallBox(step, images);
        if (moved) images.set(step, moved);
        else await runOnThread(step);
      });
    }
    return { images: new Map(wanted.map((step) => [step, images.get(step)!])), countsByStep };
  }
  return { name: kernels.name, execute };
}
