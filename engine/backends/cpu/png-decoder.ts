// Plain PNG files without sharp: Node's zlib inflates them, and a kernel undoes the filters.

import type { PlainPng } from '../../../codecs/codec.ts';
import { inflateScanlines, type FilePieces } from '../../../codecs/png/scanlines.ts';
import { copyShared } from '../../runtime/shared-memory.ts';
import { createMemory, FREE_START, memoryBytes } from './wasm.ts';

/** As in png.as.ts. */
type Unfilter = (...words: number[]) => number;
const LANES = 8;
const OPAQUE = 0xff;

/** Nothing stays in its memory from one piece to the next, so a thread's files can share it. */
let instance: { memory: WebAssembly.Memory; unfilter: Unfilter } | undefined;

function instantiateUnfilter(kernels: WebAssembly.Module): NonNullable<typeof instance> {
  const memory = createMemory();
  const { exports } = new WebAssembly.Instance(kernels, { env: { memory } });
  return { memory, unfilter: exports.unfilterPng as Unfilter };
}

/** Which byte of a stored texel each byte of ours is. PNG is big-endian, and only 16-bit grey stays one channel. */
function byteOrder({ channels, sampleBytes }: PlainPng): number[] {
  if (channels === 1 && sampleBytes === 2) return [1, 0];
  const samples = [...(channels < 3 ? [0, 0, 0] : [0, 1, 2]), channels % 2 === 0 ? channels - 1 : undefined];
  const bytes = sampleBytes === 1 ? [0] : [1, 0];
  return samples.flatMap((sample) =>
    bytes.map((byte) => (sample === undefined ? OPAQUE : sample * sampleBytes + byte)),
  );
}

/** The texels, or nothing if the file is damaged or does not hold exactly its rows. */
export async function decodePlainPng(
  file: FilePieces,
  layout: PlainPng,
  kernels: WebAssembly.Module,
): Promise<Uint8Array | undefined> {
  const { memory, unfilter } = (instance ??= instantiateUnfilter(kernels));
  const { width, height } = layout;
  const order = byteOrder(layout);
  const storedBytes = layout.channels * layout.sampleBytes;
  const [lineBytes, rowBytes] = [1 + width * storedBytes, width * order.length];
  const texels = new Uint8Array(Buffer.allocUnsafeSlow(height * rowBytes).buffer);
  // What the kernel needs of earlier pieces: the order, the row above, and the start of a line.
  const linesAt = LANES + width * LANES;
  const carried = new Uint8Array(linesAt + lineBytes);
  carried.set(order);
  let [held, y] = [0, 0];

  function take(piece: Uint8Array): void {
    const rows = Math.floor((held + piece.length) / lineBytes);
    if (y + rows > height) throw new Error('too many rows');
    const lines = FREE_START + linesAt;
    const out = lines + held + piece.length;
    const bytes = memoryBytes(memory, out + rows * rowBytes + LANES);
    copyShared(carried.subarray(0, linesAt + held), bytes, FREE_START);
    copyShared(piece, bytes, lines + held);
    if (!unfilter(FREE_START, lines, out, width, rows, storedBytes, order.length))
      throw new Error('an unknown filter');
    copyShared(bytes.subarray(out, out + rows * rowBytes), texels, y * rowBytes);
    held += piece.length - rows * lineBytes;
    y += rows;
    bytes.copyWithin(lines, out - held, out);
    copyShared(bytes.subarray(FREE_START, lines + held), carried);
  }

  return inflateScanlines(file, height * lineBytes, take).then(
    () => (y === height && held === 0 ? texels : undefined),
    () => undefined,
  );
}
