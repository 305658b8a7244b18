import { containerOf, holdsFormat } from '../../../core/containers.ts';
import type { JobOf } from '../../../core/job.ts';
import { pack } from '../../../core/operations/pack.ts';
import { planChain } from './mips.ts';
import type { Operands, Plan } from '../../planning/plan.ts';

/** A chain that keeps every level of its input. */
export function planPack(job: JobOf<'pack'>, operands: Operands): Plan {
  const [{ levelCount, compressedAs, fileType, steps }] = operands.sources;
  // These are packed already. A folder of DDS files mixes blocks and texels, and one job moves them all to KTX2.
  const keepsFormat = compressedAs !== undefined || (fileType === 'dds' && !steps);
  const packed = !keepsFormat && holdsFormat(containerOf(job), 'rgb9e5ufloat') ? 'rgb9e5ufloat' : undefined;
  const { format = packed, levels = levelCount } = job;
  const plan = planChain({ ...job, format, levels, baseLevel: levelCount - 1 }, operands, true);
  const options = Object.fromEntries(
    Object.entries(plan.options).filter(([name]) => name in pack.options || name in pack.parts),
  );
  return { ...plan, recipe: 'texkiln.pack/1', options };
}
