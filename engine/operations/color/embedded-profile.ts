import type { ReadOptions } from '../../../codecs/codec.ts';
import { FORMATS, isInteger } from '../../../core/formats.ts';
import { traitsOf } from '../../../core/job.ts';
import type { InputJob } from '../../../core/operations/shared-options.ts';
import { embeddedToSrgb } from './color.ts';
import { readSource } from '../../planning/conversion.ts';
import type { Source } from '../../planning/plan.ts';

/** What says whether a job converts colour. A pipeline's input goes to its first step. */
export interface ColorJob {
  op?: string;
  /** The option or the part. */
  from?: unknown;
  icc?: unknown;
  steps?: ColorJob[];
}

export function profileUse(job: ColorJob): ReadOptions['profile'] {
  const first = job.steps?.[0] ?? job;
  if (traitsOf(first).readsProfile) return (first.from ?? job.from) ? 'replace' : 'apply';
  return job.icc === 'convert' ? 'apply' : undefined;
}

/** Drops the warnings of colour tags that the job converts from, or that it says to ignore. */
export function withColorHeeded(source: Source, job: ColorJob): Source {
  const use = profileUse(job);
  const heeded: Record<string, boolean> = {
    'icc-ignored': Boolean(use ?? job.icc),
    'primaries-ignored': use === 'replace' || (use === 'apply' && source.space !== undefined),
    'space-ignored': job.icc === 'ignore',
    // `icc=convert` leaves linear Rec. 709 as it is.
    'data-converted': !traitsOf(job.steps?.[0] ?? job).readsProfile,
  };
  return { ...source, warnings: source.warnings.filter(({ code }) => !heeded[code]) };
}

/** The source as `icc` asks for it: in sRGB, or as it is stored. */
export function withProfile(source: Source, { icc }: Pick<InputJob, 'icc'>): Source {
  if (icc !== 'convert' || source.declaresFormat || isInteger(FORMATS[source.format])) return source;
  const stored = Array.from({ length: source.levelCount }, (_, level) => readSource(source, 'color', level));
  const steps = stored.map((level) => embeddedToSrgb(level, source).step);
  if (steps[0] === stored[0].step) return source;
  return {
    ...source,
    steps,
    icc: undefined,
    space: undefined,
    taggedTransfer: undefined,
    primaries: 'bt709',
  };
}
