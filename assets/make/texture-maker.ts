// Makes the outputs of the engine's operations.

import { withoutWarnings } from '../../core/cached-reports.ts';
import type { Job } from '../../core/job.ts';
import type { RunOptions } from '../../engine/index.ts';
import { discard } from '../../engine/internal.ts';
import { buffersOf } from '../../engine/runtime/index.ts';
import { requestOf, withoutRunning, type Context } from './reuse-target.ts';
import type { Maker } from './run-group.ts';
import { asAsked, deliver, planJob, runJob, type JobFiles } from './run-job.ts';
import type { Target } from '../targets/target.ts';

function everyFile({ inputs, parts }: JobFiles): JobFiles['inputs'] {
  return [...inputs, ...Object.values(parts)];
}

export function textureMaker(context: Context): Maker<JobFiles> {
  const jobOf = ({ job }: Target): Job => asAsked(context, job as Job);
  return {
    async load({ inputs, parts }) {
      const files: JobFiles = { inputs: [], parts: {} };
      for (const path of inputs) files.inputs.push(await context.files.read(path));
      for (const [name, path] of Object.entries(parts)) files.parts[name] = await context.files.read(path);
      return files;
    },

    async plan(files, target) {
      const planned = await planJob(context, jobOf(target), files);
      const digests = everyFile(files).map(({ digest }) => digest);
      return { ...planned, record: { request: requestOf(target, digests), ...planned.record } };
    },

    async run(files, group, plans, pendingSeconds) {
      const decodings: RunOptions['decodings'] = group.targets.size > 1 ? new Map() : undefined;
      await group.attempt(async (target) => {
        const { record } = plans.get(target)!;
        // An earlier variant may have had the same result.
        const reused = decodings && (await withoutRunning(context, target, record));
        if (reused) return reused;
        const result = await runJob(context, jobOf(target), files, { pendingSeconds, decodings });
        const report = withoutWarnings(result.report, record.warnings);
        const delivery = { report, byteLength: result.byteLength, chunks: result.chunks() };
        return deliver(context, target, record, delivery).finally(() => result.release());
      });
      for (const buffer of buffersOf(everyFile(files).map(({ bytes }) => bytes))) discard(buffer);
    },
  };
}
