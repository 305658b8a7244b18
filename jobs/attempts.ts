// A marker is stored while an item runs. One without an outcome is the trace of a process that died.

import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Task } from './queue.ts';
import { KEYS } from './records.ts';
import type { Store } from './store.ts';

export const MAX_ATTEMPTS = 3;

export interface Marker {
  put(): Promise<void>;
  /** Keeps the attempt from counting as a death. The storage may be down, so the task remembers it too. */
  giveUp(): Promise<void>;
}

/** A marker holds the id of its attempt. */
async function readMarker(store: Store, key: string): Promise<string | undefined> {
  const chunks = await store.read(key);
  return chunks && text(Readable.from(chunks));
}

export async function nextAttempt(store: Store, task: Task): Promise<{ deaths: number; marker: Marker }> {
  for (let deaths = 0; ; deaths++) {
    const key = KEYS.attempt(task.folder, task.index, deaths);
    const found = await readMarker(store, key);
    if (found !== undefined && !task.givenUp?.includes(found)) continue;
    const id = randomUUID();
    const marker: Marker = {
      put: () => store.put(key, [Buffer.from(id)]),
      giveUp() {
        // Whether this attempt's marker has replaced the one that it found may be unknown.
        task.givenUp = found === undefined ? [id] : [found, id];
        return store.remove(key);
      },
    };
    return { deaths, marker };
  }
}

/** Lets an item that has ended start afresh. */
export async function clearAttempts(store: Store, folder: string, index: number): Promise<void> {
  for (let n = MAX_ATTEMPTS - 1; n >= 0; n--) await store.remove(KEYS.attempt(folder, index, n));
}
