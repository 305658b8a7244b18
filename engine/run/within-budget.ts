// Plan, reserve memory, run: how the command, a build, a request and a batch's item each take a job to the engine.

import type { Release } from '../runtime/semaphore.ts';
import type { JobPlan } from '../types.ts';

/** What must be known of a job before it may run. */
export type Estimate = Pick<JobPlan, 'memoryBytes' | 'cpuSeconds'> &
  Partial<Pick<JobPlan, 'workingBytes' | 'seconds'>>;

export interface JobFiles<Files> {
  byteLength: number;
  /** May be called twice. */
  load(): Promise<Files>;
}

export interface BudgetedJob<Files, Plan extends Estimate, Value> {
  files: JobFiles<Files>;
  /**
   * Waits for `bytes` of the budget, or throws to refuse the job. It is called without a plan for the files alone,
   * since a header may be anywhere in its file, and then with the plan for the files, the texels and the working memory.
   */
  reserve(bytes: number, plan?: Estimate): Promise<Release>;
  plan(files: Files): Promise<Plan>;
  /** The job's outcome where the plan settles it, as a cache or an ETag can. */
  withoutRunning?(plan: Plan): Promise<Value | undefined>;
  /** Runs the job and delivers its result, which counts against the budget until this returns. */
  run(files: Files, plan: Plan): Promise<Value>;
}

/** The part of a server's budget that no one job takes for working memory, so that small jobs run beside any. */
const SPARE_SHARE = 1 / 16;

/**
 * What a job of `bytes` in all takes of a server's budget. Only its files and texels must fit. If its working memory
 * does not, it takes so much that no other large job runs beside it.
 */
export function shareOfBudget(bytes: number, budget: number, plan?: Estimate): number {
  return Math.max(bytes - (plan?.workingBytes ?? 0), Math.min(bytes, Math.floor(budget * (1 - SPARE_SHARE))));
}

interface Planned<Files, Plan> {
  files: Files;
  plan: Plan;
}

interface Waiting<Files, Plan> {
  estimate: Estimate;
  /** Weak, so that a job that waits holds no memory, and one that need not wait reads its files once. */
  planned: WeakRef<Planned<Files, Plan>>;
}

async function holding<Value>(reservation: Promise<Release>, work: () => Promise<Value>): Promise<Value> {
  const release = await reservation;
  try {
    return await work();
  } finally {
    release();
  }
}

/** The first reservation ends before the second is asked for. No job waits while it holds memory, so none deadlock. */
export async function runWithinBudget<Files, Plan extends Estimate, Value>(
  job: BudgetedJob<Files, Plan, Value>,
): Promise<Value> {
  // A file that is read again may have changed, so it is planned again.
  async function loadAndPlan(): Promise<Planned<Files, Plan>> {
    const files = await job.files.load();
    return { files, plan: await job.plan(files) };
  }

  async function settleOrEstimate(): Promise<{ value: Value } | Waiting<Files, Plan>> {
    const planned = await loadAndPlan();
    const value = await job.withoutRunning?.(planned.plan);
    if (value !== undefined) return { value };
    // A plan's `key` would keep the files alive.
    const estimate = { ...planned.plan, key: undefined };
    return { estimate, planned: new WeakRef(planned) };
  }

  const first = await holding(job.reserve(job.files.byteLength), settleOrEstimate);
  if ('value' in first) return first.value;
  const { estimate, planned } = first;
  const bytes = job.files.byteLength + estimate.memoryBytes + (estimate.workingBytes ?? 0);
  return holding(job.reserve(bytes, estimate), async () => {
    const { files, plan } = planned.deref() ?? (await loadAndPlan());
    return job.run(files, plan);
  });
}
