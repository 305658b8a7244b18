// PIZ: 16-bit words are replaced by their rank among those in use, then wavelet-transformed and Huffman-coded.

import type { Size } from '../../../core/texture.ts';
import { viewOf } from '../../file-bytes.ts';
import { blockBytes, cutter, damaged, planeOf, type Decompressor } from './block.ts';
import { decodeHuffman } from './huffman.ts';

const BITMAP_BYTES = 8192;

/** Turns the mean at `a` and the difference at `b` back into two values. */
type Unpair = (words: Uint16Array, a: number, b: number) => void;

const unpair14: Unpair = (words, a, b) => {
  const difference = (words[b] << 16) >> 16;
  words[a] += (difference & 1) + (difference >> 1);
  words[b] = words[a] - difference;
};

/** Modulo 2¹⁶, for ranks that need more than 14 bits. */
const unpair16: Unpair = (words, a, b) => {
  const difference = words[b];
  words[b] = words[a] - (difference >> 1);
  words[a] = difference + words[b] - 0x8000;
};

/** Undoes the Haar transform of every `stride`th word, from the coarsest step to the finest. */
function inverseWavelet(words: Uint16Array, { width, height }: Size, stride: number, unpair: Unpair): void {
  for (let step = (1 << (31 - Math.clz32(Math.min(width, height)))) >> 1; step >= 1; step >>= 1) {
    const right = step * stride;
    const down = right * width;
    for (let y = 0; y + step <= height; y += 2 * step) {
      const pairedRow = y + 2 * step <= height;
      for (let x = 0, at = y * width * stride; x + step <= width; x += 2 * step, at += 2 * right) {
        const pairedColumn = x + 2 * step <= width;
        if (pairedRow) unpair(words, at, at + down);
        if (pairedRow && pairedColumn) {
          unpair(words, at + right, at + right + down);
          unpair(words, at + down, at + down + right);
        }
        if (pairedColumn) unpair(words, at, at + right);
      }
    }
  }
}

/** The words whose bits are set in a bitmap that starts at byte `first`, after 0, which is always in use. */
function wordsInUse(bitmap: Uint8Array, first: number): Uint16Array {
  const words = new Uint16Array(8 * bitmap.length + 1);
  let count = 1;
  for (let bit = first === 0 ? 1 : 0; bit < 8 * bitmap.length; bit++) {
    if (bitmap[bit >> 3] & (1 << (bit & 7))) words[count++] = 8 * first + bit;
  }
  return words.subarray(0, count);
}

export const piz: Decompressor = (data, block) => {
  const take = cutter(data, 'PIZ data');
  const [first, last] = [take(2), take(2)].map((field) => viewOf(field).getUint16(0, true));
  if (last >= BITMAP_BYTES) throw damaged('PIZ data');
  const used = wordsInUse(take(Math.max(0, last - first + 1)), first);
  const words = decodeHuffman(take(viewOf(take(4)).getUint32(0, true)), blockBytes(block) / 2);
  const unpair = used.length <= 1 << 14 ? unpair14 : unpair16;
  let start = 0;
  return block.channels.map(({ bytes }) => {
    const stride = bytes / 2;
    const plane = words.subarray(start, (start += block.width * block.height * stride));
    for (let word = 0; word < stride; word++) inverseWavelet(plane.subarray(word), block, stride, unpair);
    for (let i = 0; i < plane.length; i++) {
      if (plane[i] >= used.length) throw damaged('PIZ data');
      plane[i] = used[plane[i]];
    }
    return planeOf(plane, block);
  });
};
