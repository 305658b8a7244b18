// A batch's `spec` part, checked as far as it can be without the files.

import { TexkilnError } from '../core/errors.ts';
import { parseJob, partsOf, traitsOf, type Job, type JobSpec } from '../core/job.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import { nextTurn } from '../engine/runtime/index.ts';

export const MAX_ITEMS = 4096;
/** What file systems allow. */
export const LONGEST_NAME = 255;
const NO_IMAGE = 'the form has no "image" part; add one, as with -F image=@wood.png';
/** Control characters and halves of a surrogate pair, which no URL holds. */
export const UNPRINTABLE = /[\p{Cc}\p{Cs}]/gu;
const ITEMS_A_TURN = 64;

export interface Entry {
  /** As it was sent, which is what is stored. */
  given: JobSpec;
  job: Job;
  name?: string;
  inputs?: unknown[];
  parts?: Record<string, unknown>;
}

export type Spec = Entry | Entry[];

export function refuse(message: string): never {
  throw new TexkilnError('bad-request', message);
}

/** Refuses a request whose images do not suit the operation: there are none, or it takes none. */
export function checkImages(job: { op?: string }, hasImages: boolean): void {
  const { takesNoInput } = traitsOf(job);
  if (takesNoInput && hasImages) refuse(`${job.op} takes no input; send no file`);
  if (!takesNoInput && !hasImages) refuse(NO_IMAGE);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function aboutItem<Value>(index: number, work: () => Value): Value {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof TexkilnError)) throw cause;
    throw new TexkilnError(cause.code, `item ${index}: ${cause.message}`, { cause });
  }
}

function isName(name: unknown): name is string {
  if (typeof name !== 'string' || ['', '.', '..'].includes(name)) return false;
  return name.length <= LONGEST_NAME && name.search(UNPRINTABLE) < 0;
}

function parseEntry(value: unknown, limits: Limits): Entry {
  if (!isObject(value)) refuse('it is not an object; write {"op": "mips", "inputs": ["wood.png"]}');
  const { name, inputs = [], parts = {}, ...given } = value;
  const { takesNoInput } = traitsOf({ op: String(given.op) });
  if (!Array.isArray(inputs) || (inputs.length === 0 && !takesNoInput))
    refuse('it has no list of inputs; name its files, as in "inputs": ["wood.png"]');
  checkLimit(limits, 'maxLayers', 'input count', inputs.length);
  if (name !== undefined && !isName(name))
    refuse(`its name must be 1 to ${LONGEST_NAME} printable characters, and not "." or ".."`);
  if (!isObject(parts)) refuse('its parts are not an object; write "parts": {"kernel": "blur.json"}');
  const job = parseJob(given);
  if (takesNoInput && inputs.length > 0) refuse(`${job.op} takes no input; leave out its inputs`);
  const known = Object.keys(partsOf(job.op));
  const stray = Object.keys(parts).find((part) => !known.includes(part));
  if (stray !== undefined)
    refuse(`${job.op} takes no part ${JSON.stringify(stray)}; its parts are: ${known.join(', ') || 'none'}`);
  return { given: given as JobSpec, job, name, inputs, parts };
}

export async function parseSpec(spec: unknown, limits: Limits): Promise<Spec> {
  if (!Array.isArray(spec)) {
    if (isObject(spec) && ('inputs' in spec || 'items' in spec))
      refuse('items that name their inputs go in a bare list: [{"op": "mips", "inputs": ["wood.png"]}]');
    return { given: spec as JobSpec, job: parseJob(spec) };
  }
  if (spec.length === 0) refuse('the spec is an empty list; give it an item');
  if (spec.length > MAX_ITEMS)
    throw new TexkilnError('over-limit', `${spec.length} items are over ${MAX_ITEMS}; send several batches`);
  const entries: Entry[] = [];
  for (const [index, value] of spec.entries()) {
    if (index % ITEMS_A_TURN === 0) await nextTurn();
    entries.push(aboutItem(index, () => parseEntry(value, limits)));
  }
  return entries;
}
