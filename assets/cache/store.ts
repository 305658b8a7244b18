// The cache's folder. Each file appears by rename and is checked when it is read, so there are no locks.

import {
  constants,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Warning } from '../../core/errors.ts';
import { whileHeld } from '../../engine/runtime/index.ts';
import { digestOf } from '../digest.ts';
import { FileError } from '../file-error.ts';
import { replaceFile } from '../replace-file.ts';
import { removeAbandoned, removeTemporary, temporaryIn } from '../temporary-files.ts';

/** A change to what is stored needs a new number. Releases then share a folder without meeting. */
const FORMAT = 1;

/** `files` holds outputs by their digest, `results` their records by key, and `notes` an index for each manifest. */
const SUBFOLDERS = ['files', 'results', 'notes'] as const;

type Subfolder = (typeof SUBFOLDERS)[number];

export function cacheFolder(manifest: string, cacheDir = join(dirname(manifest), '.texkiln-cache')): string {
  return resolve(cacheDir, `build-v${FORMAT}`);
}

async function linkOrCopy(from: string, to: string): Promise<void> {
  try {
    linkSync(from, to);
  } catch {
    await copyFile(from, to, constants.COPYFILE_FICLONE);
  }
}

export class Store {
  readonly folder: string;
  /** A cache that cannot be written costs time, and does not fail a build. */
  trouble: Warning | undefined;
  #made: Promise<void> | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  path(subfolder: Subfolder, name: string): string {
    return join(this.folder, subfolder, name);
  }

  names(subfolder: Subfolder): string[] {
    const folder = join(this.folder, subfolder);
    return existsSync(folder) ? readdirSync(folder).filter((name) => /^[\da-f]{64}$/.test(name)) : [];
  }

  /** A record that is missing, damaged or under another's name reads as undefined. */
  read(subfolder: Subfolder, name: string): unknown {
    try {
      const [checksum, json] = readFileSync(this.path(subfolder, name), 'utf8').split('\n');
      return checksum === digestOf(name + json) ? JSON.parse(json) : undefined;
    } catch {
      return undefined;
    }
  }

  write(subfolder: Subfolder, name: string, record: unknown): Promise<void> {
    const json = JSON.stringify(record);
    return this.#change(() => replaceFile(this.path(subfolder, name), `${digestOf(name + json)}\n${json}\n`));
  }

  /** For a result that is no output, such as a model's texture. */
  writeFile(digest: string, bytes: Uint8Array): Promise<void> {
    return this.#change(() => replaceFile(this.path('files', digest), [bytes]));
  }

  /** A hard link costs no time or space. An edit through the other name shows as a wrong digest. */
  keepFile(path: string, digest: string): Promise<void> {
    return this.#change(async () => {
      const kept = this.path('files', digest);
      const temporary = temporaryIn(dirname(kept));
      try {
        await linkOrCopy(path, temporary);
        await whileHeld(() => renameSync(temporary, kept));
      } finally {
        removeTemporary(temporary);
      }
    });
  }

  /** Removes the records of a subfolder that are not wanted, and returns how many bytes each held. */
  keepOnly(subfolder: Subfolder, wanted: Set<string>): number[] {
    const unwanted = this.names(subfolder).filter((name) => !wanted.has(name));
    return unwanted.map((name) => {
      const bytes = statSync(this.path(subfolder, name), { throwIfNoEntry: false })?.size ?? 0;
      rmSync(this.path(subfolder, name), { force: true });
      return bytes;
    });
  }

  removeAbandoned(): void {
    for (const folder of ['.', ...SUBFOLDERS]) removeAbandoned(join(this.folder, folder));
  }

  async #make(): Promise<void> {
    for (const subfolder of SUBFOLDERS) mkdirSync(join(this.folder, subfolder), { recursive: true });
    const ignore = join(this.folder, '.gitignore');
    if (!existsSync(ignore)) await replaceFile(ignore, '*\n');
  }

  async #change(work: () => Promise<void>): Promise<void> {
    try {
      await (this.#made ??= this.#make());
      await work();
    } catch (cause) {
      const { message } = new FileError(`write the cache in ${dirname(this.folder)}`, cause);
      this.trouble ??= { code: 'cache-unwritable', message: `${message}; choose another with --cache-dir` };
    }
  }
}
