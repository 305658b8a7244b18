import { refuse } from './errors.ts';
import type { FormatName } from './formats.ts';
import { didYouMean } from './nearest-name.ts';
import { atlas } from './operations/atlas.ts';
import { brdf } from './operations/brdf.ts';
import { color } from './operations/color.ts';
import { convolve } from './operations/convolve.ts';
import { envmap } from './operations/envmap.ts';
import { hiz } from './operations/hiz.ts';
import { mips } from './operations/mips.ts';
import type { Operation, Part, Traits, Values } from './operations/operation.ts';
import { pack } from './operations/pack.ts';
import { pipeline } from './operations/pipeline.ts';
import { probes } from './operations/probes.ts';
import type { InputJob } from './operations/shared-options.ts';
import { stats } from './operations/stats.ts';
import { tiles } from './operations/tiles.ts';
import { update } from './operations/update.ts';

export const OPERATIONS = {
  mips,
  hiz,
  pack,
  pipeline,
  stats,
  convolve,
  envmap,
  brdf,
  atlas,
  probes,
  color,
  tiles,
  update,
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof OPERATIONS;

export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];

type OptionsOf<Name extends OperationName> = (typeof OPERATIONS)[Name]['options'];

/** The input options can be read from any job. Where the operation takes no input, they are never set. */
type Declared<Name extends OperationName> = { op: Name } & Values<OptionsOf<Name>> & {
    [Lacked in Exclude<keyof InputJob, keyof OptionsOf<Name>>]?: undefined;
  };

/** A job as its planner sees it: `format` is the one that the steps make, before any compression. */
export type JobOf<Name extends OperationName> = Declared<Name> & { format?: FormatName };

/** An operation and its options, in one flat object. */
export type Job = { [Name in OperationName]: Declared<Name> }[OperationName];

/** A job that has not been checked yet: values may be text, as they are in a query string. */
export type JobSpec = Job | { op: string; [option: string]: unknown };

/** A step of a pipeline that has not been checked yet may name no operation, and then has no traits. */
export function traitsOf({ op = '' }: { op?: string }): Traits {
  const operations: Record<string, Operation | undefined> = OPERATIONS;
  return operations[op.toLowerCase()] ?? {};
}

export function partsOf(op: OperationName): Record<string, Part> {
  const operation: Operation = OPERATIONS[op];
  return operation.parts ?? {};
}

/** The inputs are packed into one texture's channels, by the job or by a pipeline's first step. */
export function combinesInputs(job: Job): boolean {
  const first = job.op === 'pipeline' ? job.steps?.[0] : job;
  return first !== undefined && 'combine' in first && Boolean(first.combine);
}

function quote(value: unknown): string {
  const text = typeof value === 'number' || typeof value === 'bigint' ? `${value}` : JSON.stringify(value);
  return text?.length > 80 ? `${text.slice(0, 80)}…` : text;
}

/** Where an option's name is known, for a message that refuses it somewhere else. */
export function homeOfOption(name: string): string | undefined {
  const takers = OPERATION_NAMES.filter((op) => Object.hasOwn(OPERATIONS[op].options, name));
  if (takers.length === 0) return undefined;
  return `it is an option of ${takers.length === OPERATION_NAMES.length ? 'the operations' : takers.join(', ')}`;
}

/** Checks values against a group of options, and gives those that are set their types. */
export function parseOptions<Options extends Operation['options']>(
  owner: string,
  options: Options,
  given: Record<string, unknown>,
): Values<Options> {
  const values: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(options, name)) {
      const advice =
        homeOfOption(name) ??
        didYouMean(name, Object.keys(options), `its options are ${Object.keys(options).join(', ')}`);
      refuse(`${owner} has no option ${quote(name)}; ${advice}`);
    }
    const parsed = options[name].safeParse(value ?? undefined);
    if (!parsed.success) {
      refuse(`${name} cannot be ${quote(value)}: ${parsed.error.issues[0].message}`);
    }
    if (parsed.data !== undefined) values[name] = parsed.data;
  }
  return values as Values<Options>;
}

export function parseJob(spec: unknown): Job {
  if (typeof spec !== 'object' || spec === null || Array.isArray(spec)) {
    refuse(`a job is an object such as { "op": "mips" }, not ${quote(spec)}`);
  }
  const { op: name, ...given } = spec as Record<string, unknown>;
  const op = OPERATION_NAMES.find((known) => typeof name === 'string' && known === name.toLowerCase());
  if (!op) {
    refuse(`op cannot be ${quote(name)}: use one of ${OPERATION_NAMES.join(', ')}`);
  }
  return { op, ...parseOptions(op, OPERATIONS[op].options, given) } as Job;
}
