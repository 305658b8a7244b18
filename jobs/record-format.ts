// A record's bytes: JSON, with its format version and a digest of the rest.

import { createHash } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import { DamageError, StoreError, type Store } from './store.ts';

/**
 * Raise it with any change that an older reader would misread, and keep reading the older ones. Every version must
 * compute its digest in this way, or an older reader would take its records for damaged ones.
 */
const FORMAT_VERSION = 1;

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

export function createRecord(store: Store, key: string, record: object): Promise<boolean> {
  const fields = { version: FORMAT_VERSION, ...record };
  return store.create(key, new TextEncoder().encode(JSON.stringify({ ...fields, digest: digestOf(fields) })));
}

/** The first release wrote no digests, so `isWhole` judges its records by their shape. */
export async function readRecord<Value>(
  store: Store,
  key: string,
  isWhole: (record: unknown) => boolean,
  remedy: string,
): Promise<Value | undefined> {
  const chunks = await store.read(key);
  if (!chunks) return undefined;
  const damaged = (cause?: unknown): DamageError =>
    new DamageError(`the stored record ${key} is damaged; ${remedy}`, cause);
  const parsed = await json(Readable.from(chunks)).catch((cause: unknown) => {
    throw cause instanceof StoreError ? cause : damaged(cause);
  });
  const { digest, ...fields } = (parsed ?? {}) as Record<string, unknown>;
  if (digest !== undefined && digest !== digestOf(fields)) throw damaged();
  const { version, ...record } = fields;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new StoreError(
      'internal',
      `the stored record ${key} has format version ${version}, and this release reads up to ${FORMAT_VERSION}; upgrade texkiln`,
    );
  }
  if (version !== FORMAT_VERSION || (digest === undefined && !isWhole(record))) throw damaged();
  return record as Value;
}
