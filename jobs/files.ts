// A batch's inputs and results in the store. Each is checked against its length and digest whenever it is read.

import { createHash } from 'node:crypto';
import type { Input } from '../engine/index.ts';
import { mapConcurrently } from '../engine/runtime/index.ts';
import { KEYS, type Batch, type Contents, type Item, type StoredResult } from './records.ts';
import { CALLS_AT_ONCE, DamageError, StoreError, type Chunks, type Store } from './store.ts';

/** A result up to this size is read once, and held. Downloads are outside the memory budget. */
const HELD_BYTES = 1 << 20;

/** `taken` hears when the store has read the last chunk, which is before the file is safe. */
export async function putFile(
  store: Store,
  key: string,
  chunks: Chunks,
  taken?: (contents: Required<Contents>) => void,
): Promise<Required<Contents>> {
  const contents = { byteLength: 0, digest: '' };
  async function* measured(): AsyncGenerator<Uint8Array> {
    const hash = createHash('sha256');
    for await (const chunk of chunks) {
      hash.update(chunk);
      contents.byteLength += chunk.length;
      yield chunk;
    }
    contents.digest = hash.digest('hex');
    taken?.(contents);
  }
  await store.put(key, measured());
  return contents;
}

/** The last chunk is held back until all have been checked, so that a damaged file never arrives whole. */
async function* readChecked(
  store: Store,
  key: string,
  { byteLength, digest }: Contents,
  damaged: (fault: string) => string,
): AsyncGenerator<Uint8Array> {
  const chunks = await store.read(key);
  if (!chunks) throw new DamageError(damaged('it is missing'));
  const hash = createHash('sha256');
  let length = 0;
  let last: Uint8Array | undefined;
  try {
    for await (const chunk of chunks) {
      length += chunk.length;
      if (length > byteLength) break;
      hash.update(chunk);
      if (last) yield last;
      last = chunk;
    }
  } catch (cause) {
    throw cause instanceof StoreError ? cause : new DamageError(damaged('it cannot be read'), cause);
  }
  if (length > byteLength) throw new DamageError(damaged(`it has more than its ${byteLength} bytes`));
  if (length < byteLength) throw new DamageError(damaged(`it has ${length} of its ${byteLength} bytes`));
  if (digest && digest !== hash.digest('hex')) throw new DamageError(damaged('its SHA-256 has changed'));
  if (last) yield last;
}

/** Reads a result through before giving any of it, so that damage is known before an answer has begun. */
export async function openResult(store: Store, result: StoredResult, signal: AbortSignal): Promise<Chunks> {
  const read = (): AsyncGenerator<Uint8Array> =>
    readChecked(store, result.key, result, (fault) => `the stored result is damaged (${fault})`);
  const held: Uint8Array[] | undefined = result.byteLength <= HELD_BYTES ? [] : undefined;
  for await (const chunk of read()) {
    signal.throwIfAborted();
    held?.push(chunk);
  }
  return held ?? read();
}

export function filesOf({ inputs, parts }: Item): number[] {
  return [...inputs, ...Object.values(parts)];
}

export function inputBytes({ files }: Pick<Batch, 'files'>, item: Item): number {
  return filesOf(item).reduce((sum, file) => sum + files[file].byteLength, 0);
}

async function loadFile(store: Store, { folder, files }: Batch, file: number): Promise<Input> {
  const { name, byteLength } = files[file];
  const damaged = (fault: string): string =>
    `the stored input ${JSON.stringify(name ?? file)} is damaged (${fault}); send it again`;
  const bytes = new Uint8Array(byteLength);
  let at = 0;
  for await (const chunk of readChecked(store, KEYS.input(folder, file), files[file], damaged)) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return { name, bytes };
}

/** A file that the item lists several times is read once. */
export async function loadFiles(
  store: Store,
  batch: Batch,
  item: Item,
  signal?: AbortSignal,
): Promise<{ inputs: Input[]; parts: Record<string, Input> }> {
  const loaded: Record<number, Input> = {};
  await mapConcurrently([...new Set(filesOf(item))], CALLS_AT_ONCE, async (file) => {
    signal?.throwIfAborted();
    loaded[file] = await loadFile(store, batch, file);
  });
  return {
    inputs: item.inputs.map((file) => loaded[file]),
    parts: Object.fromEntries(Object.entries(item.parts).map(([part, file]) => [part, loaded[file]])),
  };
}
