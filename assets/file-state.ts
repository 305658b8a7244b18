// The state of a file as text, to be compared later. Nothing here throws.

import { type BigIntStats, readFileSync, statSync } from 'node:fs';

/** No program can set a change time, so a copy, a checkout or a restored date all change this. */
export function stampOf({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${dev} ${ino} ${size} ${mtimeNs} ${ctimeNs}`;
}

const NO_STAMP = 'unreadable';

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
