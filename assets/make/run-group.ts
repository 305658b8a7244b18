// Plans and runs the targets that read the same files, where what the last build recorded does not settle them.

import { checkLimit } from '../../core/limits.ts';
import type { JobPlan } from '../../engine/index.ts';
import { repaysGpu, runWithinBudget } from '../../engine/internal.ts';
import type { PlanRecord } from '../cache/build-index.ts';
import { withoutRunning, type Context, type Group } from './reuse-target.ts';
import { readBy, type Target } from '../targets/target.ts';

/** It holds no file, since it outlasts the wait for memory. */
export type Planned = Pick<JobPlan, 'memoryBytes' | 'kernelSeconds'> & { record: PlanRecord };

/** How one kind of output is made: a texture, or a model. */
export interface Maker<Files> {
  load(target: Target): Promise<Files>;
  plan(files: Files, target: Target): Promise<Planned>;
  /** Gives each of the group's targets its outcome, one after another. */
  run(files: Files, group: Group, plans: Map<Target, Planned>, pendingSeconds?: number): Promise<void>;
}

/** A job with less work than this for each byte of its files is bound by decoding them, so no GPU would speed it up. */
const DECODING_SECONDS_A_BYTE = 1e-8;

/** The kernels' seconds of the group's targets that a GPU might speed up. */
function costlySeconds({ targets }: Group, plans: Map<Target, Planned>, byteLength: number): number {
  return [...targets]
    .filter(({ job }) => (job.backend ?? 'auto') === 'auto')
    .map((target) => plans.get(target)!.kernelSeconds)
    .filter((seconds) => seconds > byteLength * DECODING_SECONDS_A_BYTE)
    .reduce((sum, seconds) => sum + seconds, 0);
}

/** Until it is settled whether the build opens a GPU, a group with costly targets is only planned, and keeps them. */
export async function runGroup<Files>(context: Context, maker: Maker<Files>, group: Group): Promise<void> {
  const { limits, memory, threads } = await context.engine.open();
  const { gpuChoice } = context;
  const [first] = group.targets;
  const byteLength = readBy(first).reduce((sum, path) => sum + context.files.size(path), 0);
  checkLimit(limits, 'maxUploadBytes', 'input byte count', byteLength);
  await runWithinBudget({
    files: { byteLength, load: () => maker.load(first) },
    reserve: (bytes) => memory.acquire(bytes),
    async plan(files) {
      const plans = new Map<Target, Planned>();
      await group.attempt(async (target) => {
        plans.set(target, await maker.plan(files, target));
        context.index.set('plans', target.output, plans.get(target)!.record);
        return undefined;
      });
      const memoryBytes = [...plans.values()].reduce((most, plan) => Math.max(most, plan.memoryBytes), 0);
      // A build has no deadline to hold its time against.
      return { plans, memoryBytes, cpuSeconds: 0 };
    },
    async withoutRunning({ plans }) {
      await group.attempt((target) => withoutRunning(context, target, plans.get(target)!.record));
      if (group.targets.size === 0) return 'done';
      const seconds = costlySeconds(group, plans, byteLength);
      if (gpuChoice.settled || seconds === 0) return undefined;
      gpuChoice.pendingSeconds += seconds;
      gpuChoice.settled = repaysGpu(gpuChoice.pendingSeconds, threads);
      return gpuChoice.settled ? undefined : 'later';
    },
    async run(files, { plans }) {
      const isCostly = costlySeconds(group, plans, byteLength) > 0;
      await maker.run(files, group, plans, isCostly ? gpuChoice.pendingSeconds : undefined);
      return 'done';
    },
  });
}
