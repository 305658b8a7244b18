import { randomUUID } from 'node:crypto';
import { link, mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { TexkilnError } from '../core/errors.ts';
import { whileHeld } from '../engine/runtime/index.ts';
import { StoreError, type Chunks, type Store } from './store.ts';

export function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

function fail(cause: unknown): never {
  if (cause instanceof TexkilnError) throw cause;
  const code = codeOf(cause);
  if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code)) {
    const message = `the disk for batches is full (${code}); delete finished batches, or give TEXKILN_DATA_DIR more room`;
    throw new StoreError('storage-full', message, { cause });
  }
  const message = `the folder for batches cannot be used (${code}); set TEXKILN_DATA_DIR to a writable folder`;
  throw new StoreError('backend-unavailable', message, { cause });
}

function absent(error: unknown): undefined {
  return ['ENOENT', 'ENOTDIR'].includes(codeOf(error)) ? undefined : fail(error);
}

/** Makes a folder's entries outlast a power cut. Windows and some network disks cannot. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r').catch(() => undefined);
  await folder?.sync().catch(() => undefined);
  await folder?.close();
}

async function makeFolder(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode: 0o700 });
  if (first === undefined) return;
  for (let made = path; made.length >= first.length; made = dirname(made)) await syncFolder(dirname(made));
}

/** Writes a hidden file to the disk, and only then lets `publish` give it its name. */
async function write(path: string, chunks: Chunks, publish: typeof rename): Promise<void> {
  const folder = dirname(path);
  const hidden = join(folder, `.${randomUUID()}`);
  await makeFolder(folder);
  const file = await open(hidden, 'wx');
  try {
    try {
      await writeFile(file, chunks);
      await file.sync();
    } finally {
      await file.close();
    }
    await whileHeld(() => publish(hidden, path));
  } finally {
    await rm(hidden, { force: true });
  }
  await syncFolder(folder);
}

/** A store in a local folder, given as an absolute path. The folder is made by the first write. */
export function folderStore(root: string): Store {
  return {
    put: (key, chunks) => write(join(root, key), chunks, rename).catch(fail),
    // Unlike a rename, a link fails if the name is taken.
    create: (key, bytes) =>
      write(join(root, key), [bytes], link).then(
        () => true,
        (error: NodeJS.ErrnoException) =>
          error.code === 'EEXIST' && error.syscall === 'link' ? false : fail(error),
      ),
    has: async (key) => (await stat(join(root, key)).catch(absent)) !== undefined,
    read: async (key) => (await open(join(root, key), 'r').catch(absent))?.createReadStream(),
    async list(folder) {
      const names = await readdir(join(root, folder)).catch(absent);
      return names?.filter((name) => !name.startsWith('.')) ?? [];
    },
    remove: (key) => rm(join(root, key), { recursive: true, force: true, maxRetries: 3 }).catch(absent),
  };
}
