import type * as Zstd from '@bokuweb/zstd-wasm';
import { TexkilnError } from '../core/errors.ts';

/** The compressor's 2 GiB of memory hold the input, as much again for the output, and its tables. */
const MAX_BYTES = 512 * 2 ** 20;

let loading: Promise<typeof Zstd> | undefined;

async function importZstd(): Promise<typeof Zstd> {
  const zstd = await import('@bokuweb/zstd-wasm');
  await zstd.init();
  return zstd;
}

/** Several frames would be valid, but Bevy's default decoder reads only the first of a level. */
export function checkZstdLength(length: number): void {
  if (length <= MAX_BYTES) return;
  throw new TexkilnError(
    'over-limit',
    `a level of ${length} bytes is over the ${MAX_BYTES} that zstd can take; make fewer or smaller layers, or use no zstd`,
  );
}

/** The largest match tables that a level takes. */
function tableBytes(level: number): number {
  return (level >= 19 ? 80 * 2 ** (level - 19) : level >= 9 ? 64 : 6) * 2 ** 20;
}

/** Its tables, and the input and the output in the compressor's own memory. Tables are cut down to a small input. */
export function zstdWorkingBytes(length: number, level: number): number {
  return 2 * length + Math.min(tableBytes(level), 16 * 2 ** Math.ceil(Math.log2(length)));
}

/** For texels with detail. Flat ones take far less. */
export function zstdSeconds(length: number, level: number): number {
  return length * 1e-9 * (level >= 16 ? 600 : level >= 10 ? 150 : level >= 5 ? 40 : 15);
}

/** Compresses the layers of a level into one Zstandard frame. It blocks, so call it on a worker thread. */
export async function compressZstd(layers: Uint8Array[], level: number): Promise<Uint8Array> {
  checkZstdLength(layers.reduce((sum, layer) => sum + layer.length, 0));
  const { compress } = await (loading ??= importZstd());
  return compress(layers.length === 1 ? layers[0] : Buffer.concat(layers), level);
}
