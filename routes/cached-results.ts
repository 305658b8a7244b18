// When the result cache may answer a request.

import { createHash } from 'node:crypto';
import { hasPassed, warningInputs, withoutWarnings } from '../core/cached-reports.ts';
import { strictWarnings } from '../core/errors.ts';
import type { Job } from '../core/job.ts';
import { checkMinPsnr } from '../core/min-psnr.ts';
import type { JobPlan } from '../engine/index.ts';
import type { CachedResult, ResultCache } from '../jobs/result-cache.ts';
import { etagOf } from './etags.ts';

interface CacheSlot {
  /** Undefined where the job must run. */
  find(): Promise<CachedResult | undefined>;
  /** Takes what `find` gave, or else the job's own result. */
  keep(result: CachedResult): Promise<void>;
}

/** `plan.names` are those of the inputs. */
export async function slotIn(
  cache: ResultCache,
  clientId: string,
  job: Job,
  plan: JobPlan & { names: (string | undefined)[] },
): Promise<CacheSlot> {
  const { names, warnings: planned } = plan;
  const identity = JSON.stringify([await etagOf(job, plan, names), ...warningInputs(job, names[0])]);
  const name = `${clientId}-${createHash('sha256').update(identity).digest('hex')}`;
  let found: CachedResult | undefined;
  return {
    async find() {
      const stored = await cache.read(name);
      if (!stored || (job.verify && !hasPassed(stored.report, job.verify))) return undefined;
      const warnings = [...planned, ...stored.report.warnings];
      // The engine words the refusal.
      if (strictWarnings(job, warnings).length > 0) return undefined;
      checkMinPsnr(job, stored.report);
      found = stored;
      const verify = job.verify ? stored.report.verify : undefined;
      return { ...stored, report: { ...stored.report, warnings, timings: {}, verify } };
    },
    async keep(result) {
      if (found) return cache.keep(name, found, true);
      // The oracle's bytes may be one code from those that a server with kernels owes for this key.
      if (result.report.backend === 'reference') return;
      await cache.keep(name, { ...result, report: withoutWarnings(result.report, planned) }, false);
    },
  };
}
