import { TexkilnError } from '../../../core/errors.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import { rowBytes, type Image } from '../../../core/texture.ts';
import { readCounts, rowsOf, sourcePieces, bandStages } from '../../kernels/shared/bands.ts';
import { alignUp, COUNTS_BYTES, destinationBytes, rowCount, type Rows } from '../../kernels/shared/pass.ts';
import { copyShared, type Copy } from '../../runtime/shared-memory.ts';
import { joinedBands, passesOf, type Joined } from './joined-passes.ts';
import { createMemory, memoryBytes, FREE_START, MAX_BYTES, type KernelCall } from './wasm.ts';

/** Passes and the images that they run on. */
export interface Run {
  joined: Joined;
  inputs: Image[];
  outputs: Image[];
  poison: boolean;
}

/** A band that has its place in a memory. Copy `sources` in, make the calls, and then copy `results` out. */
export interface PlacedBand {
  sources: Copy[];
  calls: KernelCall[];
  results: Copy[];
  counts(): Counts;
}

function bytesOf({ buffer, byteOffset, byteLength }: Uint32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function checkSize(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  throw new TexkilnError(
    'over-limit',
    `one band of the job takes ${bytes} bytes, and a thread of cpu holds at most ${MAX_BYTES}; use a smaller image`,
  );
}

/** The memory of one instance of the kernels. */
export class KernelMemory {
  readonly wasm = createMemory();
  #table: Uint32Array | undefined;

  /** Writes the band's tables and parameters. It takes the place of the band before it. */
  place({ joined, inputs, outputs, poison }: Run, rows: Rows): PlacedBand {
    const [passes, bands] = [passesOf(joined), joinedBands(joined, rows)];
    let end = FREE_START + alignUp(Math.max(...passes.map((pass) => pass.table().byteLength)), 64);
    const reserve = (size: number): number => (end += alignUp(size, 64)) - alignUp(size, 64);
    const words: [words: Uint32Array, at: number][] = [];
    const write = (given: Uint32Array, at = reserve(given.byteLength)): number => {
      words.push([given, at]);
      return at;
    };

    // A pass on its own leaves its table in place for its next band.
    const table = passes.length === 1 ? passes[0].table() : undefined;
    if (table && table !== this.#table) write(table, FREE_START);
    let source = 0;
    const calls = passes.map((pass, index): KernelCall => {
      const band = bands[index];
      const call = {
        table: table ? undefined : { at: write(pass.table()), bytes: pass.table().byteLength },
        stages: bandStages(pass, band).map(({ kernel, params }) => ({
          kernel: kernel.name,
          params: write(params),
        })),
        source,
        dest: reserve(destinationBytes(pass, band)),
        scratch: reserve(band.scratchBytes ?? 0),
      };
      source = call.dest + band.regions[0].offset;
      return call;
    });
    // The inputs come last: a kernel may read a vector past them, and the scalar build keeps its vectors after that.
    const starts = inputs.map((input) => reserve(rowCount(bands[0].sourceRows) * rowBytes(input)));
    calls[0].source = starts[0] ?? end;
    reserve(16);
    checkSize(end);
    const bytes = memoryBytes(this.wasm, end);

    this.#table = table;
    for (const [given, at] of words) copyShared(bytesOf(given), bytes, at);
    for (const { dest, scratch } of calls) {
      if (poison) bytes.fill(0x5a, dest, scratch);
      bytes.fill(0, dest, dest + COUNTS_BYTES);
    }
    const last = passes.length - 1;
    const made = bytes.subarray(calls[last].dest);
    return {
      sources: inputs.flatMap((input, index) => {
        let at = starts[index];
        return sourcePieces(input, bands[0]).map((from) => ({
          from,
          to: bytes.subarray(at, (at += from.length)),
        }));
      }),
      calls,
      results: bands[last].regions.map((region, index) => {
        const to = rowsOf(outputs[index], region);
        return { from: made.subarray(region.offset, region.offset + to.length), to };
      }),
      counts: () => readCounts(passes[last], made),
    };
  }
}
