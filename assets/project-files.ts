// A build's inputs and outputs by their digests. A file is read again unless its timestamps cannot have lied.

import { type BigIntStats, statSync, utimesSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { FileDigest } from '../engine/runtime/index.ts';
import type { BuildIndex } from './cache/build-index.ts';
import { hashFile } from './digest.ts';
import { FileError } from './file-error.ts';
import { stampOf } from './file-state.ts';
import type { LazyEngine } from './lazy-engine.ts';
import { type Chunks, replaceFile } from './replace-file.ts';

/** Over the coarsest tick of a file system's clock, FAT's 2 s. An edit after that long changes the stamp. */
const SETTLED_MS = 2500;
/** Over the tick of any clock that keeps fractions of a second. */
const FINE_TICK_MS = 50;

/** In bytes a millisecond. A write dates its file as it starts, and may then go on at this rate. */
const SLOW_WRITE_RATE = 20_000;

export interface ProjectFile {
  name: string;
  bytes: Uint8Array;
  digest: string;
}

export class ProjectFiles {
  readonly #root: string;
  readonly #index: BuildIndex;
  readonly #engine: LazyEngine;

  constructor(root: string, index: BuildIndex, engine: LazyEngine) {
    this.#root = root;
    this.#index = index;
    this.#engine = engine;
  }

  absolute(path: string): string {
    return resolve(this.#root, path);
  }

  /** As a manifest would spell it. */
  relative(absolute: string): string {
    return relative(this.#root, absolute).replaceAll(sep, '/');
  }

  size(path: string): number {
    return Number(this.#stat(path).size);
  }

  /** Undefined where there is no file to read. Reading or writing it then gives the reason. */
  async digest(path: string): Promise<string | undefined> {
    try {
      const known = this.#index.get('digests', path);
      if (known?.stamp === stampOf(this.#stat(path))) return known.digest;
      return (await this.#hash(path, false)).digest;
    } catch {
      return undefined;
    }
  }

  async read(path: string): Promise<ProjectFile> {
    const { digest, bytes } = await this.#hash(path, true);
    return { name: path, digest, bytes: bytes! };
  }

  /** Returns the chunks' digest. They become the file if `approve` agrees and the file holds something else. */
  async write(
    path: string,
    chunks: Chunks,
    approve?: (digest: string, temporary: string) => boolean | Promise<boolean>,
  ): Promise<string> {
    const file = this.absolute(path);
    let digest = '';
    let written: BigIntStats | undefined;
    await replaceFile(file, chunks, async (temporary) => {
      ({ digest } = await hashFile(this.#engine, temporary, false));
      const approved = (await approve?.(digest, temporary)) ?? true;
      if (!approved || digest === (await this.digest(path))) return false;
      written = backdated(temporary);
      return true;
    }).catch((cause: unknown) => {
      throw new FileError(`write ${path}`, cause);
    });
    const stats = written && this.#stat(path);
    if (stats && stats.ino === written?.ino && stats.mtimeNs === written.mtimeNs)
      this.#index.set('digests', path, { stamp: stampOf(stats), digest });
    return digest;
  }

  #stat(path: string): BigIntStats {
    try {
      const stats = statSync(this.absolute(path), { bigint: true });
      if (stats.isDirectory()) throw new Error(`it is a folder; use a glob, such as ${path}/*.png`);
      if (!stats.isFile()) throw new Error('it is not a plain file');
      return stats;
    } catch (cause) {
      throw new FileError(`read ${path}`, cause);
    }
  }

  async #hash(path: string, keep: boolean): Promise<FileDigest> {
    const stats = this.#stat(path);
    const settled = isSettled(stats);
    const hashed = await hashFile(this.#engine, this.absolute(path), keep).catch((cause: unknown) => {
      throw new FileError(`read ${path}`, cause);
    });
    // An edit during the read has already made this stamp one that will never match.
    if (settled) this.#index.set('digests', path, { stamp: stampOf(stats), digest: hashed.digest });
    return hashed;
  }
}

function hasFraction(nanoseconds: bigint): boolean {
  return nanoseconds % 1_000_000_000n !== 0n;
}

/** Whether any edit from now on changes the stamp. */
function isSettled({ size, mtimeMs, ctimeMs, mtimeNs, ctimeNs }: BigIntStats): boolean {
  const age = Date.now() - Math.max(Number(mtimeMs), Number(ctimeMs));
  const fineClock = hasFraction(mtimeNs) && hasFraction(ctimeNs);
  return age > SETTLED_MS || (fineClock && age > FINE_TICK_MS + Number(size) / SLOW_WRITE_RATE);
}

/**
 * Dates a new file a tick back, so that even an edit at once changes its stamp, and the next build need not
 * read it. Undefined where the file system cannot keep such a date.
 */
function backdated(path: string): BigIntStats | undefined {
  try {
    const { atime, mtimeMs } = statSync(path);
    utimesSync(path, atime, (mtimeMs - FINE_TICK_MS) / 1000);
    const stats = statSync(path, { bigint: true });
    return hasFraction(stats.mtimeNs) && stats.mtimeMs < mtimeMs - FINE_TICK_MS / 2 ? stats : undefined;
  } catch {
    return undefined;
  }
}
