import type { Size } from '../../../core/texture.ts';
import { brokenFile } from '../../refusals.ts';
import { LABEL, type Channel } from '../header.ts';

/** What a chunk holds. */
export interface Block extends Size {
  channels: Channel[];
}

/** One channel of a block: little-endian samples, in rows `stride` bytes apart. */
export interface Plane {
  bytes: Uint8Array;
  stride: number;
}

/** Gives a plane for each channel, and allocates only in proportion to the block. */
export type Decompressor = (data: Uint8Array, block: Block) => Plane[];

export function damaged(what: string, cause?: unknown): Error {
  return brokenFile(LABEL, `a chunk has damaged ${what}`, cause);
}

export function blockBytes({ width, height, channels }: Block): number {
  return width * height * channels.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Cuts pieces off the front of `bytes`. */
export function cutter(bytes: Uint8Array, what: string): (length: number) => Uint8Array {
  let at = 0;
  return (length) => {
    if (at + length > bytes.length) throw damaged(what);
    return bytes.subarray(at, (at += length));
  };
}

/** The uncompressed layout: each scanline holds a row of every channel in turn. */
export const planesOfScanlines: Decompressor = (bytes, { width, height, channels }) => {
  let start = 0;
  return channels.map((channel) => {
    const plane = { bytes: bytes.subarray(start), stride: bytes.length / height };
    start += width * channel.bytes;
    return plane;
  });
};

export function planeOf(samples: Uint8Array | Uint16Array | Uint32Array, { height }: Size): Plane {
  const { buffer, byteOffset, byteLength } = samples;
  return { bytes: new Uint8Array(buffer, byteOffset, byteLength), stride: byteLength / height };
}
