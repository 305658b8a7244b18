// ZIP and RLE, which code the differences between bytes, with the even bytes before the odd ones.

import { inflateSync } from '../../zlib.ts';
import { blockBytes, damaged, planesOfScanlines, type Decompressor } from './block.ts';

/** Inflates exactly `length` bytes, and stops there. */
export function inflate(data: Uint8Array, length: number): Uint8Array {
  let inflated: Uint8Array;
  try {
    inflated = length === 0 ? new Uint8Array() : inflateSync(data, { maxOutputLength: length });
  } catch (error) {
    throw damaged('deflate data', error);
  }
  if (inflated.length !== length) throw damaged('deflate data');
  return inflated;
}

export function expandRuns(data: Uint8Array, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let [from, to] = [0, 0];
  while (from < data.length && to < length) {
    const count = (data[from++] << 24) >> 24;
    if (count < 0) for (let i = count; i < 0; i++) bytes[to++] = data[from++];
    else bytes.fill(data[from++], to, (to += count + 1));
  }
  if (from !== data.length || to !== length) throw damaged('run lengths');
  return bytes;
}

export function fromDifferences(differences: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(differences.length);
  for (let parity = 0, from = 0, value = 128; parity < 2; parity++) {
    for (let to = parity; to < bytes.length; to += 2) {
      value = (value + differences[from++] - 128) & 0xff;
      bytes[to] = value;
    }
  }
  return bytes;
}

export function toDifferences(bytes: Uint8Array): Uint8Array {
  const differences = new Uint8Array(bytes.length);
  for (let parity = 0, to = 0, value = 128; parity < 2; parity++) {
    for (let from = parity; from < bytes.length; from += 2) {
      differences[to++] = bytes[from] - value + 128;
      value = bytes[from];
    }
  }
  return differences;
}

export const zip: Decompressor = (data, block) =>
  planesOfScanlines(fromDifferences(inflate(data, blockBytes(block))), block);

export const rle: Decompressor = (data, block) =>
  planesOfScanlines(fromDifferences(expandRuns(data, blockBytes(block))), block);
