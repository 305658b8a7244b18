import { TexkilnError } from '../../../core/errors.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import { rowBytes, type Image } from '../../../core/texture.ts';
import { readCounts, rowsOf, sourcePieces, stagesOf } from '../../kernels/shared/bands.ts';
import {
  alignUp,
  COUNTS_BYTES,
  destinationBytes,
  rowCount,
  type Band,
  type Pass,
} from '../../kernels/shared/pass.ts';
import { copyShared, type Copy } from '../../runtime/shared-memory.ts';
import { createMemory, memoryBytes, FREE_START, MAX_BYTES, type KernelCall } from './wasm.ts';

/** A pass and the images that it runs on. */
export interface Run {
  pass: Pass;
  inputs: Image[];
  outputs: Image[];
  poison: boolean;
}

/** A band that has its place in a memory. Copy `sources` in, make the call, and then copy `results` out. */
export interface PlacedBand {
  sources: Copy[];
  call: KernelCall;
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

  /** Writes the band's table and parameters. It takes the place of the band before it. */
  place({ pass, inputs, outputs, poison }: Run, band: Band): PlacedBand {
    const table = pass.table();
    let end = FREE_START;
    const reserve = (size: number): number => (end += alignUp(size, 64)) - alignUp(size, 64);
    reserve(table.byteLength);
    const stages = stagesOf(pass, band);
    const params = stages.map((stage) => reserve(stage.params.byteLength));
    const dest = reserve(destinationBytes(pass, band));
    const scratch = reserve(band.scratchBytes ?? 0);
    const starts = inputs.map((input) => reserve(rowCount(band.sourceRows) * rowBytes(input)));
    // A kernel may read a word past its last texel.
    checkSize(end + 4);
    const bytes = memoryBytes(this.wasm, end + 4);

    if (this.#table !== table) copyShared(bytesOf(table), bytes, FREE_START);
    this.#table = table;
    for (const [index, stage] of stages.entries()) copyShared(bytesOf(stage.params), bytes, params[index]);
    if (poison) bytes.fill(0x5a, dest, scratch);
    bytes.fill(0, dest, dest + COUNTS_BYTES);

    const sources = inputs.flatMap((input, index) => {
      let at = starts[index];
      return sourcePieces(input, band).map((from) => ({ from, to: bytes.subarray(at, (at += from.length)) }));
    });
    const results = band.regions.map((region, index) => {
      const to = rowsOf(outputs[index], region);
      return { from: bytes.subarray(dest + region.offset, dest + region.offset + to.length), to };
    });
    const calls = stages.map(({ kernel }, index) => ({ kernel: kernel.name, params: params[index] }));
    return {
      sources,
      call: { stages: calls, dest, scratch, source: starts[0] },
      results,
      counts: () => readCounts(pass, bytes.subarray(dest)),
    };
  }
}
