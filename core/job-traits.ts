// What a job means for the files around it: how many inputs it takes, and what its result may be called.

import { containerNames, DEFAULT_CONTAINER } from './containers.ts';
import { codecNamed } from './format-names.ts';
import { isTranscoded, type BlockCodec } from './formats.ts';
import { type Job, OPERATIONS, parseJob, traitsOf } from './job.ts';
import type { Operation } from './operations/operation.ts';

/** Whether several inputs make one texture; `ordered` where each place has its own meaning. */
export type Joining = false | 'layers' | 'ordered';

/** The options that make one texture of several inputs. */
export const JOINING_OPTIONS = ['array', 'cube', 'volume', 'combine'];

function optionOf(job: Job, name: string): unknown {
  return (job as Record<string, unknown>)[name];
}

function declared({ op }: Job): Operation['options'] {
  return OPERATIONS[op].options;
}

/** A pipeline reads as its first step does, and writes as its last. Planning says what is wrong with a bad one. */
function stepAt(job: Job, index: 0 | -1): Job | undefined {
  try {
    return job.op === 'pipeline' ? parseJob(job.steps?.at(index)) : undefined;
  } catch {
    return undefined;
  }
}

export function joiningOf(job: Job): Joining {
  const first = stepAt(job, 0);
  if (optionOf(job, 'cube') || optionOf(job, 'combine')) return 'ordered';
  return (
    (first && joiningOf(first)) ||
    (optionOf(job, 'array') || optionOf(job, 'volume') || traitsOf(job).joinsInputs ? 'layers' : false)
  );
}

export function givesJson(job: Job): boolean {
  const last = stepAt(job, -1) ?? job;
  const test = traitsOf(last).givesJson;
  return typeof test === 'function' ? test(last) : test === true;
}

export function namesInputs(job: Job): boolean {
  const steps = job.op === 'pipeline' ? (job.steps ?? []) : [job];
  return steps.some((step) => traitsOf(step).namesInputs);
}

/** How the job's texture is compressed, if it is. */
export function codecOf(job: Job): BlockCodec | undefined {
  if (isTranscoded(job.encode)) return job.encode;
  if (job.target === 'gltf') return 'uastc';
  return codecNamed(job.format ?? stepAt(job, -1)?.format);
}

export function givenContainer(job: Job): string | undefined {
  return optionOf(job, 'container') as string | undefined;
}

/** The type of file that the job gives: `json`, or a container. */
export function resultType(job: Job): string {
  if (givesJson(job)) return 'json';
  return givenContainer(job) ?? traitsOf(stepAt(job, -1) ?? job).defaultContainer ?? DEFAULT_CONTAINER;
}

/** In lower case and without its dot. Empty if there is none. */
export function extensionOf(path: string): string {
  return /[^\\/]\.([^.\\/]+)$/.exec(path)?.[1].toLowerCase() ?? '';
}

/** The container that a file's name promises, if the job can write it. */
export function containerNamedBy(job: Job, path: string): string | undefined {
  if (givesJson(job)) return undefined;
  const [container] = containerNames(({ extensions }) => extensions.includes(extensionOf(path)));
  return declared(job).container.safeParse(container).data as string | undefined;
}
