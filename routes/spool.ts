import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { TexkilnError } from '../core/errors.ts';

/** All the memory that an upload takes until its job is planned. */
export const SPOOL_BUFFER_BYTES = 256 << 10;
/** A longer read would hold one of libuv's few threads. */
const READ_BYTES = 16 << 20;

/** The file has no name once it is open, so not even a killed process leaves it behind. */
export async function openNameless(folder: string): Promise<FileHandle> {
  const path = join(folder, `texkiln-upload-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
  } catch (error) {
    await file.close();
    throw error;
  }
  return file;
}

/** The bytes of one request: the last few in memory, and all before them in a temporary file. */
export class Spool {
  byteLength = 0;
  readonly #folder: string;
  readonly #check: (byteLength: number) => void;
  readonly #buffer = Buffer.allocUnsafeSlow(SPOOL_BUFFER_BYTES);
  #written = 0;
  #file: Promise<FileHandle> | undefined;
  #closed = false;

  /** `check` sees each new length, and may refuse it. */
  constructor(folder: string, check: (byteLength: number) => void) {
    this.#folder = folder;
    this.#check = check;
  }

  async append(chunk: Buffer): Promise<void> {
    this.#check(this.byteLength + chunk.length);
    for (let at = 0; at < chunk.length;) {
      if (this.#closed) throw new TexkilnError('bad-request', 'the upload was given up');
      if (this.byteLength - this.#written === SPOOL_BUFFER_BYTES) await this.#flush();
      const copied = chunk.copy(this.#buffer, this.byteLength - this.#written, at);
      this.byteLength += copied;
      at += copied;
    }
  }

  async #flush(): Promise<void> {
    try {
      await (await (this.#file ??= openNameless(this.#folder))).writeFile(this.#buffer);
      this.#written += SPOOL_BUFFER_BYTES;
    } catch (cause) {
      const { code = '' } = cause as NodeJS.ErrnoException;
      if (!['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code))
        throw new TexkilnError(
          'internal',
          `the server cannot store uploads (${code}); check TEXKILN_SPOOL_DIR`,
          { cause },
        );
      throw new TexkilnError(
        'storage-full',
        `the server's disk for uploads was full after ${this.#written} bytes of this one; try again later, or give TEXKILN_SPOOL_DIR more room`,
        { cause },
      );
    }
  }

  async read(start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
    // Not cleared, since every byte is read into it.
    const bytes = new Uint8Array(Buffer.allocUnsafeSlow(end - start).buffer);
    const fileEnd = Math.min(end, this.#written);
    let at = start;
    while (at < fileEnd) {
      const file = await this.#file!;
      const { bytesRead } = await file.read(bytes, at - start, Math.min(READ_BYTES, fileEnd - at), at);
      if (bytesRead === 0) throw new Error('the spool file is shorter than what was written to it');
      at += bytesRead;
    }
    if (at < end) bytes.set(this.#buffer.subarray(at - this.#written, end - this.#written), at - start);
    return bytes;
  }

  async close(): Promise<void> {
    this.#closed = true;
    // A failure to open or to write has been reported by `append`.
    await this.#file?.then((file) => file.close()).catch(() => undefined);
  }
}
