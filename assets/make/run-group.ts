// Plans and runs the targets that read the same files, where what the last build recorded does not settle them.

import { checkLimit } from '../../core/limits.ts';
import type { JobPlan } from '../../engine/index.ts';
import { runWithinBudget } from '../../engine/internal.ts';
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

/**
 * Without `pendingSeconds`, the work of the whole build, targets that a GPU might speed up are only planned, and their
 * kernels' seconds are returned. They are read again to be run, which takes far less than their kernels do.
 */
export async function runGroup<Files>(
  context: Context,
  maker: Maker<Files>,
  group: Group,
  pendingSeconds?: number,
): Promise<number> {
  const { limits, memory } = await context.engine.open();
  const [first] = group.targets;
  const byteLength = readBy(first).reduce((sum, path) => sum + context.files.size(path), 0);
  checkLimit(limits, 'maxUploadBytes', 'input byte count', byteLength);
  return runWithinBudget({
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
      if (group.targets.size === 0) return 0;
      if (pendingSeconds !== undefined || context.server) return undefined;
      const costly = [...group.targets]
        .filter(({ job }) => (job.backend ?? 'auto') === 'auto')
        .map((target) => plans.get(target)!.kernelSeconds)
        .filter((seconds) => seconds > byteLength * DECODING_SECONDS_A_BYTE);
      return costly.length > 0 ? costly.reduce((sum, seconds) => sum + seconds) : undefined;
    },
    async run(files, { plans }) {
      await maker.run(files, group, plans, pendingSeconds);
      return 0;
    },
  });
}
