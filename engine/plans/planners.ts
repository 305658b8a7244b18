import type { Job, JobOf, OperationName } from '../../core/job.ts';
import { planHiz } from './hiz.ts';
import { planMips } from './mips.ts';
import { planPack } from './pack.ts';
import type { Operands, Plan } from './plan.ts';

type Planner<Of> = (job: Of, operands: Operands) => Plan;

const PLANNERS: { [Name in OperationName]: Planner<JobOf<Name>> } = {
  mips: planMips,
  hiz: planHiz,
  pack: planPack,
};

export function planOperation(job: Job, operands: Operands): Plan {
  return (PLANNERS[job.op] as Planner<Job>)(job, operands);
}
