import { dirname, join, resolve } from 'node:path';

/** A change to what is stored needs a new number. Releases then share a folder without meeting. */
const FORMAT = 1;

/** `files` holds outputs by their digest, `results` their records by key, and `notes` an index for each manifest. */
export const SUBFOLDERS = ['files', 'results', 'notes'] as const;

export type Subfolder = (typeof SUBFOLDERS)[number];

export function cacheFolder(manifest: string, cacheDir = join(dirname(manifest), '.texkiln-cache')): string {
  return resolve(cacheDir, `build-v${FORMAT}`);
}
