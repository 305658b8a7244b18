import type { Counts } from '../../../core/steps/counts.ts';
import { rowBytes, type Image } from '../../../core/texture.ts';
import { readCounts, rowsOf, sourcePieces } from '../../kernels/shared/bands.ts';
import {
  alignUp,
  COUNTS_BYTES,
  destinationBytes,
  rowCount,
  type Band,
  type Pass,
} from '../../kernels/shared/pass.ts';
import { copyShared } from '../../runtime/shared-memory.ts';
import { createMemory, memoryBytes, WINDOW_START, type KernelCall } from './wasm.ts';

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
export class Window {
  readonly memory = createMemory();
  #table: Uint32Array | undefined;

  fill({ pass, inputs, poison }: Run, band: Band): KernelCall {
    const rows = rowCount(band.sourceRows);
    const sizes = [
      band.params.byteLength,
      destinationBytes(pass, band),
      band.scratchBytes ?? 0,
      ...inputs.map((input) => rows * rowBytes(input)),
    ];
    let end = WINDOW_START + alignUp(pass.table.byteLength, 64);
    const addresses = sizes.map((size) => (end += alignUp(size, 64)) - alignUp(size, 64));
    const [params, dest, scratch, ...sources] = addresses;
    // A kernel may read a word past its last texel.
    const bytes = memoryBytes(this.memory, end + 4);

    if (this.#table !== pass.table) copyShared(bytesOf(pass.table), bytes, WINDOW_START);
    this.#table = pass.table;
    copyShared(bytesOf(band.params), bytes, params);
    if (poison) bytes.fill(0x5a, dest, scratch);
    bytes.fill(0, dest, dest + COUNTS_BYTES);
    for (const [index, input] of inputs.entries()) {
      let at = sources[index];
      for (const piece of sourcePieces(input, band)) {
        copyShared(piece, bytes, at);
        at += piece.length;
      }
    }
    return { kernel: pass.kernel.name, addresses };
  }

  empty({ outputs }: Run, band: Band, { addresses: [, dest] }: KernelCall): Counts {
    const bytes = new Uint8Array(this.memory.buffer, dest);
    for (const [index, region] of band.regions.entries()) {
      const into = rowsOf(outputs[index], region);
      copyShared(bytes.subarray(region.offset, region.offset + into.length), into);
    }
    return readCounts(bytes);
  }
}
