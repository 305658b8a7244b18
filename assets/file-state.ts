// The state of a file as text, to be compared later. Nothing here throws.

import { type BigIntStats, statSync } from 'node:fs';

/** No program can set a change time, so a copy, a checkout or a restored date all change this. */
export function stampOf({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${dev} ${ino} ${size} ${mtimeNs} ${ctimeNs}`;
}

export function stampAt(path: string): string {
  try {
    return stampOf(statSync(path, { bigint: true }));
  } catch {
    return 'unreadable';
  }
}
