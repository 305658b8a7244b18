// A batch as its client sees it, worked out from its records.

import { mapConcurrently } from '../engine/runtime/index.ts';
import { KEYS, listItems, readOutcome, type Batch, type Outcome } from './records.ts';
import { CALLS_AT_ONCE, type Store } from './store.ts';

export const STATUSES = ['queued', 'running', 'succeeded', 'failed', 'cancelled'] as const;

export type Status = (typeof STATUSES)[number];

export type ItemState = { name: string } & (Outcome | { status: 'queued' | 'running' });

export interface BatchState {
  id: string;
  status: Status;
  createdAt: string;
  finishedAt?: string;
  expiresAt?: string;
  progress: Record<'total' | Status, number>;
  items: ItemState[];
}

function overall({ total, queued, running, failed, cancelled }: BatchState['progress']): Status {
  if (queued === total) return 'queued';
  if (queued + running > 0) return 'running';
  if (cancelled > 0) return 'cancelled';
  return failed > 0 ? 'failed' : 'succeeded';
}

export function summarize({ id, createdAt, ttlSeconds }: Batch, items: ItemState[]): BatchState {
  const progress = { total: items.length, queued: 0, running: 0, succeeded: 0, failed: 0, cancelled: 0 };
  for (const { status } of items) progress[status]++;
  const ends = items.map((item) => ('finishedAt' in item ? Date.parse(item.finishedAt) : Infinity));
  const end = Math.max(...ends);
  const times = end < Infinity && {
    finishedAt: new Date(end).toISOString(),
    expiresAt: new Date(end + ttlSeconds * 1000).toISOString(),
  };
  return { id, status: overall(progress), createdAt, ...times, progress, items };
}

export async function readState(store: Store, batch: Batch): Promise<BatchState> {
  const started = await listItems(store, KEYS.attempts(batch.folder));
  const finished = await listItems(store, KEYS.outcomes(batch.folder));
  const items = await mapConcurrently(
    batch.items,
    CALLS_AT_ONCE,
    async ({ name }, index): Promise<ItemState> => {
      const outcome = finished.has(index) ? await readOutcome(store, batch, index) : undefined;
      return { name, ...(outcome ?? { status: started.has(index) ? 'running' : 'queued' }) };
    },
  );
  return summarize(batch, items);
}

/** The time to live counts from the last item's end, so a batch never expires while it waits. */
export async function hasExpired(store: Store, batch: Batch): Promise<boolean> {
  if (Date.now() < Date.parse(batch.createdAt) + batch.ttlSeconds * 1000) return false;
  const { expiresAt } = await readState(store, batch);
  return expiresAt !== undefined && Date.now() >= Date.parse(expiresAt);
}
