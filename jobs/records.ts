// What is stored, and where. A record is written once and never changed, so processes need no locks to share them.

import { randomUUID } from 'node:crypto';
import type { ErrorCode } from '../core/errors.ts';
import type { JobSpec } from '../core/job.ts';
import type { Report } from '../core/report.ts';
import { createRecord, readRecord } from './record-format.ts';
import { isBatch, isOutcome } from './record-shapes.ts';
import { asDamage, DamageError, type Store } from './store.ts';

export interface Contents {
  byteLength: number;
  /** SHA-256, in hex. The first release kept none. */
  digest?: string;
}

export interface StoredFile extends Contents {
  name?: string;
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

/** The index tells whose each batch is by its names alone. An entry holds a second copy of the batch's record. */
export type IndexEntry = Pick<Batch, 'folder' | 'id' | 'owner'>;

export interface StoredResult extends Contents {
  key: string;
  contentType: string;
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
  index: 'index/',
  entry: ({ folder, id, owner }: IndexEntry): string => `index/${folder}.${id}.${owner}`,
  folders: 'files/',
  folder: (folder: string): string => `files/${folder}/`,
  input: (folder: string, file: number): string => `files/${folder}/inputs/${file}`,
  attempts: (folder: string): string => `files/${folder}/attempts/`,
  attempt: (folder: string, index: number, n: number): string => `files/${folder}/attempts/${index}-${n}`,
  outcomes: (folder: string): string => `files/${folder}/outcomes/`,
  outcome: (folder: string, index: number): string => `files/${folder}/outcomes/${index}.json`,
  newResult: (folder: string): string => `files/${folder}/results/${randomUUID()}`,
};

export const FOLDER_PATTERN = /^(\d+)-[\da-f-]{36}$/;

export function newFolder(): string {
  return `${Date.now()}-${randomUUID()}`;
}

/** NaN for a name that `newFolder` did not make. */
export function folderTime(folder: string): number {
  return Number(FOLDER_PATTERN.exec(folder)?.[1]);
}

export function createBatch(store: Store, batch: Batch): Promise<boolean> {
  return createRecord(store, KEYS.batch(batch.id), batch);
}

/** Comes after `createBatch`, so an entry without a record is left over, and may go. */
export async function addToIndex(store: Store, batch: Batch): Promise<void> {
  await createRecord(store, KEYS.entry(batch), batch);
}

/** The newest first. */
export async function readIndex(store: Store): Promise<IndexEntry[]> {
  const names = (await store.list(KEYS.index)).toSorted().toReversed();
  return names
    .map((name) => name.split('.'))
    .filter((fields) => fields.length === 3)
    .map(([folder, id, owner]) => ({ folder, id, owner }));
}

export async function findEntry(store: Store, id: string): Promise<IndexEntry | undefined> {
  return (await readIndex(store)).find((entry) => entry.id === id);
}

/** Throws a `DamageError` only if the copy in the index is no better. */
export async function readBatch(store: Store, id: string): Promise<Batch | undefined> {
  const read = (key: string): Promise<Batch | undefined> =>
    readRecord(store, key, isBatch, `DELETE /v1/jobs/${id}, and send the batch again`);
  const batch = await read(KEYS.batch(id)).catch(asDamage);
  if (!(batch instanceof DamageError)) return batch;
  const entry = await findEntry(store, id);
  const copy = entry && (await read(KEYS.entry(entry)));
  if (copy) return copy;
  throw batch;
}

/** An item's first ending stands. */
export function endItem(store: Store, folder: string, index: number, ending: Ending): Promise<boolean> {
  const outcome = { ...ending, finishedAt: new Date().toISOString() };
  return createRecord(store, KEYS.outcome(folder, index), outcome);
}

/** A damaged record fails its own item, and no other. */
export async function readOutcome(store: Store, batch: Batch, index: number): Promise<Outcome | undefined> {
  const key = KEYS.outcome(batch.folder, index);
  const outcome = await readRecord<Outcome>(store, key, isOutcome, 'send the item again').catch(asDamage);
  if (!(outcome instanceof DamageError)) return outcome;
  return {
    status: 'failed',
    error: { code: outcome.code, detail: outcome.message },
    finishedAt: batch.createdAt,
  };
}

/** The items that a folder has entries for. */
export async function listItems(store: Store, folder: string): Promise<Set<number>> {
  return new Set((await store.list(folder)).map((name) => Number.parseInt(name, 10)));
}

export async function unfinishedItems(store: Store, { folder, items }: Batch): Promise<number[]> {
  const finished = await listItems(store, KEYS.outcomes(folder));
  return [...items.keys()].filter((index) => !finished.has(index));
}
