// A client's batches, in pages. It reads no item's outcome, so a page costs a few calls a batch.

import { TexkilnError, type ErrorCode } from '../core/errors.ts';
import { mapConcurrently } from '../engine/runtime/index.ts';
import { folderTime, readBatch, readIndex, unfinishedItems, type IndexEntry } from './records.ts';
import { hasExpired } from './status.ts';
import { CALLS_AT_ONCE, type Store } from './store.ts';

type Listed = { id: string; createdAt: string } & (
  | { total: number; unfinished: number }
  | { error: { code: ErrorCode; detail: string } }
);

async function describe(store: Store, { id, folder }: IndexEntry): Promise<Listed | undefined> {
  try {
    const batch = await readBatch(store, id);
    if (batch?.folder !== folder) return undefined;
    const unfinished = (await unfinishedItems(store, batch)).length;
    if (unfinished === 0 && (await hasExpired(store, batch))) return undefined;
    return { id, createdAt: batch.createdAt, total: batch.items.length, unfinished };
  } catch (error) {
    // A record that is damaged, or of a later release, must not hide the others.
    if (!(error instanceof TexkilnError) || error.code !== 'internal') throw error;
    const createdAt = new Date(folderTime(folder)).toISOString();
    return { id, createdAt, error: { code: error.code, detail: error.message } };
  }
}

/** A cursor is the folder of a page's last batch. It keeps its place while batches come and go. */
export async function listBatches(
  store: Store,
  owner: string,
  limit: number,
  cursor?: string,
): Promise<{ batches: Listed[]; nextCursor?: string }> {
  const rest = (await readIndex(store)).filter(
    (entry) => entry.owner === owner && (cursor === undefined || entry.folder < cursor),
  );
  const page = rest.slice(0, limit);
  const listed = await mapConcurrently(page, CALLS_AT_ONCE, (entry) => describe(store, entry));
  return {
    batches: listed.filter((batch) => batch !== undefined),
    nextCursor: rest.length > limit ? page[limit - 1].folder : undefined,
  };
}
