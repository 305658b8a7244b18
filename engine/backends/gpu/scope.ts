import { TexkilnError } from '../../../core/errors.ts';
import { alignUp } from '../../kernels/shared/pass.ts';
import { MAP_MODE } from '../../kernels/shared/webgpu-flags.ts';
import { mapConcurrently } from '../../runtime/concurrency.ts';
import type { BufferPool } from './buffer-pool.ts';

/** Bytes move in pieces of this size, and the event loop runs between them. */
const STAGING_BYTES = 8 << 20;
/** While the host copies one piece, the device moves another. */
const STAGING_BUFFERS = 2;

export interface Slice {
  buffer: GPUBuffer;
  offset: number;
  size: number;
}

export interface Readback {
  buffer: GPUBuffer;
  /** A multiple of 4. */
  offset: number;
  into: Uint8Array;
}

/** Splits and groups items into batches that each fill one staging buffer. */
function* batches<Item extends { into: Uint8Array; offset: number }>(
  items: Item[],
  align: number,
): Generator<Item[]> {
  let batch: Item[] = [];
  let room = STAGING_BYTES;
  for (const item of items) {
    for (let done = 0; done < item.into.length;) {
      const into = item.into.subarray(done, done + room);
      batch.push({ ...item, into, offset: item.offset + done });
      done += into.length;
      room -= alignUp(into.length, align);
      if (room > 0) continue;
      yield batch;
      [batch, room] = [[], STAGING_BYTES];
    }
  }
  if (batch.length > 0) yield batch;
}

/** Owns the buffers, transfers and errors of one piece of work, on a device that others use at the same time. */
export class GpuScope {
  readonly device: GPUDevice;
  readonly #pool: BufferPool;
  readonly #signal: AbortSignal | undefined;
  readonly #held: GPUBuffer[] = [];
  readonly #errors: Promise<GPUError | null>[] = [];
  readonly #uploaded = new Map<Uint32Array, Slice>();
  #guarding = false;

  constructor(device: GPUDevice, pool: BufferPool, signal?: AbortSignal) {
    this.device = device;
    this.#pool = pool;
    this.#signal = signal;
  }

  /** Runs device calls so that `end` reports their errors. Error scopes are a stack, so `calls` cannot wait. */
  guarded<Value>(calls: () => Value): Value {
    if (this.#guarding) return calls();
    this.#signal?.throwIfAborted();
    this.#guarding = true;
    this.device.pushErrorScope('validation');
    this.device.pushErrorScope('out-of-memory');
    try {
      return calls();
    } finally {
      this.#guarding = false;
      // An error scope fails only with the device, which the next transfer reports.
      const pop = (): Promise<GPUError | null> => this.device.popErrorScope().catch(() => null);
      this.#errors.push(pop(), pop());
    }
  }

  submit(record: (encoder: GPUCommandEncoder) => void): void {
    this.guarded(() => {
      const encoder = this.device.createCommandEncoder();
      record(encoder);
      this.device.queue.submit([encoder.finish()]);
    });
  }

  /** For a wait that cannot itself be cancelled, such as a shader's compilation. */
  unlessAborted<Value>(waiting: Promise<Value>): Promise<Value> {
    const signal = this.#signal;
    return new Promise((resolve, reject) => {
      const leave = (): void => reject(signal?.reason);
      waiting.finally(() => signal?.removeEventListener('abort', leave)).then(resolve, reject);
      if (signal?.aborted) leave();
      else signal?.addEventListener('abort', leave);
    });
  }

  /** Storage that lasts until the scope ends. */
  storage(bytes: number, kind: 'storage' | 'words' = 'storage'): Slice {
    const size = alignUp(bytes, 16);
    const buffer = this.guarded(() => this.#pool.take(kind, size));
    this.#held.push(buffer);
    return { buffer, offset: 0, size };
  }

  /** For parameters, and for tables, which a chain's levels share. `writeBuffer` is too slow for images. */
  words(words: Uint32Array): Slice {
    if (this.#uploaded.has(words)) return this.#uploaded.get(words)!;
    const slice = this.storage(words.byteLength, 'words');
    this.guarded(() => this.device.queue.writeBuffer(slice.buffer, 0, words as Uint32Array<ArrayBuffer>));
    this.#uploaded.set(words, slice);
    return slice;
  }

  /** Copies `pieces`, one after the other, into new storage. */
  async upload(pieces: Uint8Array[]): Promise<Slice> {
    let total = 0;
    const items = pieces.map((into) => ({ into, offset: (total += into.length) - into.length }));
    const slice = this.storage(total);
    await mapConcurrently([...batches(items, 1)], STAGING_BUFFERS, (batch) => {
      const start = batch[0].offset;
      const size = alignUp(Math.min(STAGING_BYTES, total - start), 4);
      return this.#withStaging('upload', size, async (staging) => {
        await this.guarded(() => staging.mapAsync(MAP_MODE.WRITE, 0, size));
        const mapped = new Uint8Array(staging.getMappedRange(0, size));
        for (const { into, offset } of batch) mapped.set(into, offset - start);
        staging.unmap();
        this.submit((encoder) => encoder.copyBufferToBuffer(staging, 0, slice.buffer, start, size));
      });
    });
    return slice;
  }

  async download(readbacks: Readback[]): Promise<void> {
    await mapConcurrently([...batches(readbacks, 4)], STAGING_BUFFERS, (batch) => {
      let size = 0;
      const starts = batch.map(({ into }) => (size += alignUp(into.length, 4)) - alignUp(into.length, 4));
      return this.#withStaging('readback', size, async (staging) => {
        this.submit((encoder) => {
          for (const [index, { buffer, offset, into }] of batch.entries()) {
            encoder.copyBufferToBuffer(buffer, offset, staging, starts[index], alignUp(into.length, 4));
          }
        });
        await this.guarded(() => staging.mapAsync(MAP_MODE.READ, 0, size));
        const mapped = staging.getMappedRange(0, size);
        for (const [index, { into }] of batch.entries())
          into.set(new Uint8Array(mapped, starts[index], into.length));
        staging.unmap();
      });
    });
  }

  async #withStaging(
    kind: 'upload' | 'readback',
    size: number,
    use: (staging: GPUBuffer) => Promise<void>,
  ): Promise<void> {
    const staging = this.guarded(() => this.#pool.take(kind, size));
    try {
      await use(staging);
    } catch (error) {
      staging.destroy();
      throw error;
    }
    this.#pool.giveBack(staging);
  }

  /** Frees the storage, and throws if the device refused any call. What was read back is then not valid. */
  async end(): Promise<void> {
    const error = (await Promise.all(this.#errors.splice(0))).find((found) => found !== null);
    this.#uploaded.clear();
    for (const buffer of this.#held.splice(0)) {
      if (error) buffer.destroy();
      else this.#pool.giveBack(buffer);
    }
    if (!error) return;
    this.#pool.clear();
    if (error.constructor.name !== 'GPUOutOfMemoryError') {
      throw new TexkilnError('internal', `the GPU refused a command: ${error.message}`);
    }
    throw new TexkilnError(
      'backend-unavailable',
      'the GPU is out of memory; run fewer jobs at once, or use backend=cpu',
    );
  }
}
