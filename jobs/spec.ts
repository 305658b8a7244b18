// From a `spec` part and the files of a form to a batch's items.

import { TexkilnError } from '../core/errors.ts';
import { parseJob, partsOf, traitsOf, type Job, type JobSpec } from '../core/job.ts';
import { joiningOf, resultType } from '../core/job-traits.ts';
import { checkLimit, type Limits } from '../core/limits.ts';
import { nearestName } from '../core/nearest-name.ts';
import { nextTurn } from '../engine/runtime/index.ts';
import { filesOf } from './files.ts';
import type { Batch, Item, StoredFile } from './records.ts';

export const MAX_ITEMS = 4096;
/** What file systems allow. */
export const LONGEST_NAME = 255;
const NO_IMAGE = 'the form has no "image" part; add one, as with -F image=@wood.png';
/** Control characters and halves of a surrogate pair, which no URL holds. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}]/gu;
const ITEMS_A_TURN = 64;
const EXTENSIONS: Record<string, string> = { raw: 'bin' };

export interface FormFile extends StoredFile {
  /** The name of its multipart part. */
  field: string;
}

interface Entry {
  /** As it was sent, which is what is stored. */
  given: JobSpec;
  job: Job;
  name?: string;
  inputs?: unknown[];
  parts?: Record<string, unknown>;
}

export type Spec = Entry | Entry[];

function refuse(message: string): never {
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

function aboutItem<Value>(index: number, work: () => Value): Value {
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

/** Checks all that can be checked without the files. */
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

/** A spec of one job gives an item for each image, unless the job joins them into one texture. */
function entriesOf(spec: Spec, imageCount: number): Entry[] {
  if (Array.isArray(spec)) return spec;
  checkImages(spec.job, imageCount > 0);
  if (imageCount === 0) return [spec];
  const all = Array.from({ length: imageCount }, (_, index) => index);
  const groups = joiningOf(spec.job) ? [all] : all.map((index) => [index]);
  return groups.map((inputs) => ({ ...spec, inputs }));
}

/** Finds an `image` part by its file name, or by its index among them. */
function imageFinder(files: FormFile[], images: number[]): (reference: unknown) => number {
  const byName = new Map<string, number[]>();
  for (const file of images) {
    const { name = '' } = files[file];
    if (!byName.has(name)) byName.set(name, []);
    byName.get(name)!.push(file);
  }
  const indices = `a number from 0 to ${images.length - 1}`;
  return (reference) => {
    if (typeof reference !== 'string') {
      const file = typeof reference === 'number' ? images[reference] : undefined;
      return file ?? refuse(`an input is the file name of an image part, or ${indices}`);
    }
    const name = reference.slice(-LONGEST_NAME);
    const found = byName.get(name) ?? [];
    if (found.length === 1) return found[0];
    if (found.length > 1)
      refuse(`${found.length} image parts are named ${JSON.stringify(name)}; use ${indices}`);
    const nearest = nearestName(name, [...byName.keys()]);
    const remedy = nearest ? `did you mean ${JSON.stringify(nearest)}?` : `send one, or use ${indices}`;
    return refuse(`no image part is named ${JSON.stringify(name)}; ${remedy}`);
  };
}

function namer(taken: Set<string>): (job: Job, fileName: string) => string {
  // Counting from 2 each time would take the square of the number of items.
  const lastNumbers = new Map<string, number>();
  return (job, fileName) => {
    const type = resultType(job);
    const extension = EXTENSIONS[type] ?? type;
    const stem = fileName.replace(/(?<=.)\.[^.]*$/, '').replaceAll(UNPRINTABLE, '_');
    const plain = `${stem}.${extension}`;
    let [name, number] = [plain, lastNumbers.get(plain) ?? 1];
    while (taken.has(name)) name = `${stem}-${++number}.${extension}`;
    lastNumbers.set(plain, number);
    taken.add(name);
    return name;
  };
}

function givenNames(entries: Entry[]): Set<string> {
  const names = new Set<string>();
  for (const { name } of entries) {
    if (name === undefined) continue;
    if (names.has(name)) refuse(`two items are named ${JSON.stringify(name)}; give each its own name`);
    names.add(name);
  }
  return names;
}

function checkAllUsed(files: FormFile[], items: Item[]): void {
  const used = new Set<number>();
  for (const item of items) for (const file of filesOf(item)) used.add(file);
  const spare = files.find((_, file) => !used.has(file));
  if (!spare) return;
  refuse(`no item uses the ${spare.field} part ${JSON.stringify(spare.name ?? '')}; use it or leave it out`);
}

export function resolveItems(spec: Spec, files: FormFile[]): Pick<Batch, 'jobs' | 'items'> {
  const images = [...files.keys()].filter((file) => files[file].field === 'image');
  if (images.length === 0 && Array.isArray(spec)) for (const { job } of spec) checkImages(job, false);
  const shared = [...files.entries()].filter(([, { field }]) => field !== 'image');
  const find = imageFinder(files, images);
  const entries = entriesOf(spec, images.length);
  const defaultName = namer(givenNames(entries));
  const jobs: JobSpec[] = [];
  const indexByText = new Map<string, number>();

  function resolve(
    { given, job, name, inputs: references = [], parts: own = {} }: Entry,
    index: number,
  ): Item {
    const inputs = references.map(find);
    const parts: Item['parts'] = {};
    for (const [file, { field }] of shared) if (field in partsOf(job.op)) parts[field] = file;
    for (const [part, reference] of Object.entries(own)) parts[part] = find(reference);
    const text = Array.isArray(spec) ? JSON.stringify(given) : '';
    if (!indexByText.has(text)) indexByText.set(text, jobs.push(given) - 1);
    name ??= defaultName(job, inputs.length > 0 ? (files[inputs[0]].name ?? String(index)) : job.op);
    return { name, job: indexByText.get(text)!, inputs, parts };
  }

  const items = entries.map((entry, index) => aboutItem(index, () => resolve(entry, index)));
  checkAllUsed(files, items);
  return { jobs, items };
}
