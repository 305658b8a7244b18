import { parseJob, parseOptions, type Job } from '../job.ts';
import { choice, flag, integer, number } from '../option-types.ts';
import type { Operation, Values } from './operation.ts';

/** What `verify` adds to the options and parts of the operation that it checks. */
export const verify = {
  summary: "Check an operation's result, or another engine's file, against the CPU oracle",
  options: {
    tolerance: number(0, 2 ** 32, {
      description:
        'Also accept a channel this many codes from the correctly rounded one (for floats, units in the last place).',
      defaultText: '0',
    }),
    match: choice(['exact', 'conservative'], {
      description:
        'How minima and maxima are checked. conservative: a texel only has to bound every source texel that its area touches.',
      defaultText: 'exact',
    }),
    difference: flag({ description: 'Also make a PNG that shows where a level differs.' }),
    differenceLevel: integer(0, 15, {
      description: 'The level that the difference image shows.',
      defaultText: 'the first level that fails',
    }),
  },
  parts: {
    candidate: {
      description:
        'Check this file instead of the result of texkiln: a KTX2 or DDS file, a PNG or EXR of one level, raw levels, or JSON figures. Without a source image, the file is checked against its own level 0.',
    },
  },
} satisfies Operation;

export type Criteria = Values<typeof verify.options>;

/** A job and how to judge it, in one flat object. `op` defaults to mips. */
export type VerifySpec = (Job & Criteria) | { op?: string; [option: string]: unknown };

type Options<Value> = Record<string, Value>;

/** Separates the options of `verify` from those of the job. */
export function splitCriteria<Value>(spec: Options<Value>): [criteria: Options<Value>, job: Options<Value>] {
  const those = (own: boolean): Options<Value> =>
    Object.fromEntries(Object.entries(spec).filter(([name]) => Object.hasOwn(verify.options, name) === own));
  return [those(true), those(false)];
}

export function parseCriteria(given: Options<unknown>): Criteria {
  return parseOptions('verify', verify.options, given);
}

export function parseVerifySpec(spec: VerifySpec): { job: Job; criteria: Criteria } {
  if (typeof spec !== 'object' || spec === null || Array.isArray(spec))
    return { job: parseJob(spec), criteria: {} };
  const [criteria, job] = splitCriteria<unknown>(spec);
  return { job: parseJob({ ...job, op: job.op ?? 'mips' }), criteria: parseCriteria(criteria) };
}
