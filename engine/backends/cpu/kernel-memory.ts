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
import { copyShared } from '../../runtime/shared-memory.ts';
import { createMemory, memoryBytes, FREE_START, type KernelCall } from './wasm.ts';

/** A pass and the images that it runs on. */
export interface Run {
  pass: Pass;
  inputs: Image[];
  outputs: Image[];
  poison: boolean;
}

function bytesOf({ buffer, byteOffset, byteLength }: Uint32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The memory of one instance of the kernels. The host copies a band in, and its result out. */
export class KernelMemory {
  readonly wasm = createMemory();
  #table: Uint32Array | undefined;

  fill({ pass, inputs, poison }: Run, band: Band): KernelCall {
    const table = pass.table();
    let end = FREE_START;
    const reserve = (size: number): number => (end += alignUp(size, 64)) - alignUp(size, 64);
    reserve(table.byteLength);
    const stages = stagesOf(pass, band);
    const params = stages.map((stage) => reserve(stage.params.byteLength));
    const dest = reserve(destinationBytes(pass, band));
    const scratch = reserve(band.scratchBytes ?? 0);
    const sources = inputs.map((input) => reserve(rowCount(band.sourceRows) * rowBytes(input)));
    // A kernel may read a word past its last texel.
    const bytes = memoryBytes(this.wasm, end + 4);

    if (this.#table !== table) copyShared(bytesOf(table), bytes, FREE_START);
    this.#table = table;
    for (const [index, stage] of stages.entries()) copyShared(bytesOf(stage.params), bytes, params[index]);
    if (poison) bytes.fill(0x5a, dest, scratch);
    bytes.fill(0, dest, dest + COUNTS_BYTES);
    for (const [index, input] of inputs.entries()) {
      let at = sources[index];
      for (const piece of sourcePieces(input, band)) {
        copyShared(piece, bytes, at);
        at += piece.length;
      }
    }
    const calls = stages.map(({ kernel }, index) => ({ kernel: kernel.name, params: params[index] }));
    return { stages: calls, dest, scratch, source: sources[0] ?? end };
  }

  empty({ pass, outputs }: Run, band: Band, { dest }: KernelCall): Counts {
    const bytes = new Uint8Array(this.wasm.buffer, dest);
    for (const [index, region] of band.regions.entries()) {
      const into = rowsOf(outputs[index], region);
      copyShared(bytes.subarray(region.offset, region.offset + into.length), into);
    }
    return readCounts(pass, bytes);
  }
}
