import { dirname, join, resolve } from 'node:path';

/** A change to what is stored needs a new number. Releases then share a folder without meeting. */
const FORMAT = 1;

/** `files` by their digest, `results` by their key, and `notes` and `snapshots` by manifest. */
export const SHELVES = ['files', 'results', 'notes', 'snapshots'] as const;

export type Shelf = (typeof SHELVES)[number];

export function cacheFolder(manifest: string, cacheDir = join(dirname(manifest), '.texkiln-cache')): string {
  return resolve(cacheDir, `build-v${FORMAT}`);
}
