// The state of a file or a folder as text, to be compared later. Nothing here throws.

import { type BigIntStats, type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** No program can set a change time, so a copy, a checkout or a restored date all change this. */
export function stampOf({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${dev} ${ino} ${size} ${mtimeNs} ${ctimeNs}`;
}

export const NO_STAMP = 'unreadable';

export function stampAt(path: string): string {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? stampOf(stats) : NO_STAMP;
  } catch {
    return NO_STAMP;
  }
}

/** Without a byte order mark. */
export function textAt(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  } catch {
    return undefined;
  }
}

export interface Listing {
  entries: Dirent[];
  /** Equal whenever a search would find the same in the folder. */
  text: string;
}

/** A search follows links, so where one leads counts too. */
function describe(folder: string, entry: Dirent): unknown {
  if (!entry.isSymbolicLink()) return [entry.name, entry.isFile(), entry.isDirectory()];
  try {
    const target = realpathSync(join(folder, entry.name));
    return [entry.name, target, statSync(target).isDirectory()];
  } catch {
    return [entry.name];
  }
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** A folder that cannot be read is empty. */
export function listFolder(folder: string): Listing {
  const entries = entriesIn(folder);
  return { entries, text: JSON.stringify(entries.map((entry) => describe(folder, entry))) };
}
