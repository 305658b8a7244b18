// What each output was made from, for committing beside it: `--check` then needs no cache and computes nothing.

import { readFileSync } from 'node:fs';
import { FileError } from './file-error.ts';
import { replaceFile } from './replace-file.ts';

const LOCK_VERSION = 1;

/** By output: the key of its inputs and recipe, a space, and the digest of the file. */
export type Lock = Map<string, string>;

export function lockValue(key: string, digest: string | undefined): string {
  return `${key} ${digest}`;
}

/** Finds the files beside a .gltf output: they are named after it and their content, and have its key. */
export function sideFilesIn(lock: Lock): (output: string) => string[] {
  const idOf = (stem: string, path: string): string => `${stem} ${String(lock.get(path)).split(' ')[0]}`;
  const files = new Map<string, string[]>();
  for (const path of lock.keys()) {
    const stem = /^(.*)-[\da-f]{12}\.\w+$/s.exec(path)?.[1];
    if (stem) files.set(idOf(stem, path), [...(files.get(idOf(stem, path)) ?? []), path]);
  }
  return (output) =>
    /\.gltf$/i.test(output) ? (files.get(idOf(output.slice(0, -'.gltf'.length), output)) ?? []) : [];
}

export function lockPath(manifest: string): string {
  return `${manifest}.lock`;
}

/** A lock that is missing, of another version, or spoilt by a merge vouches for nothing. */
export function readLock(manifest: string): Lock {
  try {
    const text = new TextDecoder().decode(readFileSync(lockPath(manifest)));
    const { version, outputs } = JSON.parse(text) as { version: number; outputs: Record<string, string> };
    return new Map(version === LOCK_VERSION ? Object.entries(outputs) : []);
  } catch {
    return new Map();
  }
}

/**
 * Changes only these lines, and leaves the file alone when it says this already. It is read again, since a build of
 * another variant may have written it meanwhile.
 */
export async function updateLock(manifest: string, made: Lock, removed: Set<string>): Promise<void> {
  const old = readLock(manifest);
  const lock = new Map([...old, ...made].filter(([path]) => !removed.has(path)));
  if (old.size === lock.size && [...lock].every(([path, value]) => old.get(path) === value)) return;
  const outputs = Object.fromEntries([...lock].toSorted(([a], [b]) => (a < b ? -1 : 1)));
  try {
    await replaceFile(lockPath(manifest), `${JSON.stringify({ version: LOCK_VERSION, outputs }, null, 2)}\n`);
  } catch (cause) {
    throw new FileError(`write ${lockPath(manifest)}`, cause);
  }
}
