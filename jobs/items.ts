// From a spec and the files of a form to a batch's items.

import { partsOf, type Job, type JobSpec } from '../core/job.ts';
import { joiningOf, resultType } from '../core/job-traits.ts';
import { nearestName } from '../core/nearest-name.ts';
import { filesOf } from './files.ts';
import type { Batch, Item, StoredFile } from './records.ts';
import { aboutItem, checkImages, LONGEST_NAME, refuse, UNPRINTABLE, type Entry, type Spec } from './spec.ts';

const EXTENSIONS: Record<string, string> = { raw: 'bin' };

export interface FormFile extends StoredFile {
  /** The name of its multipart part. */
  field: string;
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
