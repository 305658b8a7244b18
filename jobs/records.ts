// What is stored, and where. A record is written once and never changed, so processes need no locks to share them.

import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { TexkilnError, type ErrorCode } from '../core/errors.ts';
import type { JobSpec } from '../core/job.ts';
import type { Report } from '../core/report.ts';
import type { Input } from '../engine/index.ts';
import { StoreError, type Store } from './store.ts';

/** Raise it with any change that an older reader would misread, and keep reading the older ones. */
const FORMAT_VERSION = 1;

export interface StoredFile {
  name?: string;
  byteLength: number;
}

/** The numbers are indices into the batch's `jobs` and `files`. */
export interface Item {
  name: string;
  job: number;
  inputs: number[];
  parts: Record<string, number>;
}

export interface Batch {
  id: string;
  owner: string;
  /** Holds its files. An idempotency key may bring an id back, but a folder is used once. */
  folder: string;
  /** A digest of the request. */
  fingerprint: string;
  createdAt: string;
  ttlSeconds: number;
  files: StoredFile[];
  jobs: JobSpec[];
  items: Item[];
}

export interface StoredResult {
  key: string;
  contentType: string;
  byteLength: number;
  etag: string;
}

export type Ending =
  | { status: 'succeeded'; result: StoredResult; report: Report }
  | { status: 'failed'; error: { code: ErrorCode; detail: string } }
  | { status: 'cancelled' };

export type Outcome = Ending & { finishedAt: string };

export const KEYS = {
  batches: 'batches/',
  batch: (id: string): string => `batches/${id}.json`,
  folders: 'files/',
  folder: (folder: string): string => `files/${folder}/`,
  input: (folder: string, file: number): string => `files/${folder}/inputs/${file}`,
  attempts: (folder: string): string => `files/${folder}/attempts/`,
  attempt: (folder: string, index: number, n: number): string => `files/${folder}/attempts/${index}-${n}`,
  outcomes: (folder: string): string => `files/${folder}/outcomes/`,
  outcome: (folder: string, index: number): string => `files/${folder}/outcomes/${index}.json`,
  newResult: (folder: string): string => `files/${folder}/results/${randomUUID()}`,
};

export function newFolder(): string {
  return `${Date.now()}-${randomUUID()}`;
}

/** NaN for a name that `newFolder` did not make. */
export function folderTime(folder: string): number {
  return Number(/^(\d+)-[\da-f-]{36}$/.exec(folder)?.[1]);
}

function createRecord(store: Store, key: string, record: Batch | Outcome): Promise<boolean> {
  return store.create(key, new TextEncoder().encode(JSON.stringify({ version: FORMAT_VERSION, ...record })));
}

async function readRecord<Value>(store: Store, key: string): Promise<Value | undefined> {
  const chunks = await store.read(key);
  if (!chunks) return undefined;
  const { version, ...record } = (await json(chunks).catch((cause: unknown) => {
    if (cause instanceof StoreError) throw cause;
    throw new StoreError('internal', `the stored record ${key} is damaged; restore or remove it`, { cause });
  })) as { version: unknown };
  if (version === FORMAT_VERSION) return record as Value;
  throw new StoreError(
    'internal',
    `the stored record ${key} has format version ${String(version)}, and this release reads up to ${FORMAT_VERSION}; upgrade texkiln`,
  );
}

export function createBatch(store: Store, batch: Batch): Promise<boolean> {
  return createRecord(store, KEYS.batch(batch.id), batch);
}

export function readBatch(store: Store, id: string): Promise<Batch | undefined> {
  return readRecord(store, KEYS.batch(id));
}

/** An item's first ending stands. */
export function endItem(store: Store, folder: string, index: number, ending: Ending): Promise<boolean> {
  const outcome = { ...ending, finishedAt: new Date().toISOString() };
  return createRecord(store, KEYS.outcome(folder, index), outcome);
}

export function readOutcome(store: Store, folder: string, index: number): Promise<Outcome | undefined> {
  return readRecord(store, KEYS.outcome(folder, index));
}

/** The items that a folder has entries for. */
export async function listItems(store: Store, folder: string): Promise<Set<number>> {
  return new Set((await store.list(folder)).map((name) => Number.parseInt(name, 10)));
}

export async function unfinishedItems(store: Store, { folder, items }: Batch): Promise<number[]> {
  const finished = await listItems(store, KEYS.outcomes(folder));
  return [...items.keys()].filter((index) => !finished.has(index));
}

export function inputBytes({ files }: Pick<Batch, 'files'>, { inputs, parts }: Item): number {
  return [...inputs, ...Object.values(parts)].reduce((sum, file) => sum + files[file].byteLength, 0);
}

async function loadFile(store: Store, { folder, files }: Batch, file: number): Promise<Input> {
  const { name, byteLength } = files[file];
  const bytes = new Uint8Array(byteLength);
  let at = 0;
  for await (const chunk of (await store.read(KEYS.input(folder, file))) ?? []) {
    if (at + chunk.length <= byteLength) bytes.set(chunk, at);
    at += chunk.length;
  }
  if (at === byteLength) return { name, bytes };
  throw new TexkilnError('internal', `a stored input has ${at} of its ${byteLength} bytes; send it again`);
}

export async function loadFiles(
  store: Store,
  batch: Batch,
  item: Item,
): Promise<{ inputs: Input[]; parts: Record<string, Input> }> {
  const inputs: Input[] = [];
  const parts: Record<string, Input> = {};
  for (const file of item.inputs) inputs.push(await loadFile(store, batch, file));
  for (const [part, file] of Object.entries(item.parts)) parts[part] = await loadFile(store, batch, file);
  return { inputs, parts };
}
