// A job's `constants`: what stands in for a map that a material set lacks.

import type { Constants, Entry } from './manifest.ts';

type Job = Entry['job'];

/** How many inputs the job's own `combine` names. */
export function combinedCount(job: Job): number {
  return new Set('combine' in job ? job.combine?.match(/\d\./g) : []).size;
}

/** Why this job cannot have a constant of that name, if it cannot. */
export function constantFault(
  [name, value]: [string, Constants[string]],
  { job, input, parts }: Entry,
): string | undefined {
  if (name === 'normalMap') {
    if (job.op !== 'mips' || !parts.normalMap) return 'it is for a mips job that has that part; remove it';
    return value === 'flat' ? undefined : 'use flat';
  }
  const count = combinedCount(job);
  if (count === 0) return 'without combine, only the part normalMap has a constant; remove it';
  if (!/^\d$/.test(name) || Number(name) >= count)
    return `name an input by its number in combine, from 0 to ${count - 1}`;
  if (count !== input.length) return `combine names ${count} inputs; give input one glob for each`;
  return value === 'flat' ? 'use 0 or 1' : undefined;
}

/** The job without the inputs that `present` denies: their constants take their places in `combine`. */
export function withConstantInputs(job: Job, present: boolean[], constants: Constants): Job {
  if (!('combine' in job) || present.every(Boolean)) return job;
  const combine = job.combine?.replaceAll(/(\d)\.(\w)/g, (_, digit: string, channel: string) => {
    const input = Number(digit);
    return present[input]
      ? `${present.slice(0, input).filter(Boolean).length}.${channel}`
      : `${constants[input]}`;
  });
  return { ...job, combine };
}

/** A flat normal map widens nothing. `roughness` would have made the role data. */
export function withFlatNormals(job: Job): Job {
  return job.op === 'mips' ? { ...job, roughness: undefined, role: job.role ?? 'data' } : job;
}
