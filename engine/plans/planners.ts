import type { Job, JobOf, OperationName } from '../../core/job.ts';
import { planMips } from './mips.ts';
import type { Plan, Source } from './plan.ts';

type Planner<Of> = (job: Of, sources: Source[]) => Plan;

const PLANNERS: { [Name in OperationName]: Planner<JobOf<Name>> } = { mips: planMips };

export function planJob(job: Job, sources: Source[]): Plan {
  const plan = PLANNERS[job.op](job, sources);
  const options = Object.fromEntries(Object.entries(plan.options).filter(([, value]) => value !== undefined));
  return { ...plan, options };
}
