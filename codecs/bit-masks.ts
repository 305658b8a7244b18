// Texels whose channels are bit fields of one little-endian word, as DDS, BMP and Vulkan's packed formats have them.

import type { Image } from '../core/texture.ts';

export interface BitMasks {
  /** Of a texel: 1 to 4. */
  bytes: number;
  /** Of R, G, B and A. Grey has the first three alike. A missing colour is 0, and a missing alpha is opaque. */
  masks: number[];
}

function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

function widthOf(mask: number): number {
  return mask === 0 ? 0 : 32 - Math.clz32(mask) - lowestBit(mask);
}

/** There is a channel, and each is a run of at most 16 bits of the texel. Only grey shares its bits. */
export function areSound({ bytes, masks }: BitMasks): boolean {
  const isGrey = masks[0] === masks[1] && masks[1] === masks[2];
  const fields = masks.slice(isGrey ? 2 : 0).filter((mask) => mask !== 0);
  const fits = (mask: number, index: number): boolean =>
    mask < 256 ** bytes &&
    widthOf(mask) <= 16 &&
    mask >>> lowestBit(mask) === 2 ** widthOf(mask) - 1 &&
    fields.slice(0, index).every((other) => (other & mask) === 0);
  return [1, 2, 3, 4].includes(bytes) && fields.length > 0 && fields.every(fits);
}

/** From a name that lists the fields from the highest bit down, such as `A1R5G5B5`. L is grey, and X is unused. */
export function masksNamed(name: string): BitMasks {
  const masks = [0, 0, 0, 0];
  let bit = 0;
  for (const [, letter, width] of [...name.matchAll(/([A-Z])(\d+)/g)].toReversed()) {
    for (const [channel, letters] of ['RL', 'GL', 'BL', 'A'].entries())
      if (letters.includes(letter)) masks[channel] = (2 ** Number(width) - 1) * 2 ** bit;
    bit += Number(width);
  }
  return { bytes: bit / 8, masks };
}

/** The inverse of `masksNamed`. */
export function nameOfMasks({ bytes, masks }: BitMasks): string {
  const letters = Array.from({ length: 8 * bytes }, (_, bit) => {
    const channels = [0, 1, 2, 3].filter((channel) => (masks[channel] >>> bit) & 1);
    return channels.length > 1 ? 'L' : ('RGBA'[channels[0]] ?? 'X');
  });
  return letters
    .toReversed()
    .join('')
    .replaceAll(/(.)\1*/g, (run) => `${run[0]}${run.length}`);
}

export function unpackedFormat({ masks }: BitMasks): 'rgba8unorm' | 'rgba16unorm' {
  return masks.some((mask) => widthOf(mask) > 8) ? 'rgba16unorm' : 'rgba8unorm';
}

/** A field at `bits` bits, by repeating its own, so that its largest value gives the largest code. */
function widened(field: number, width: number, bits: number): number {
  let code = 0;
  for (let shift = bits - width; shift > -width; shift -= width)
    code |= shift < 0 ? field >> -shift : field << shift;
  return code;
}

/** Fills images of the `unpackedFormat`. A negative `pitch` reads the rows upward from `start`. */
export function unpacker(
  layout: BitMasks,
): (image: Image, from: Uint8Array, start: number, pitch: number) => void {
  const { bytes, masks } = layout;
  const Codes = unpackedFormat(layout) === 'rgba8unorm' ? Uint8Array : Uint16Array;
  const bits = 8 * Codes.BYTES_PER_ELEMENT;
  const [red, green, blue, alpha] = masks.map((mask, channel) => {
    const most = 2 ** widthOf(mask) - 1;
    const missing = channel === 3 ? 2 ** bits - 1 : 0;
    const codeOf = (field: number): number => (mask ? widened(field, widthOf(mask), bits) : missing);
    return { shift: lowestBit(mask), most, codes: new Codes(most + 1).map((_, field) => codeOf(field)) };
  });
  return ({ width, height, data }, from, start, pitch) => {
    const codes = new Codes(data.buffer as ArrayBuffer);
    for (let row = 0, to = 0; row < height; row++) {
      for (let at = start + row * pitch, end = to + 4 * width; to < end; to += 4) {
        let word = 0;
        for (let byte = 0; byte < bytes; byte++) word |= from[at++] << (8 * byte);
        codes[to] = red.codes[(word >>> red.shift) & red.most];
        codes[to + 1] = green.codes[(word >>> green.shift) & green.most];
        codes[to + 2] = blue.codes[(word >>> blue.shift) & blue.most];
        codes[to + 3] = alpha.codes[(word >>> alpha.shift) & alpha.most];
      }
    }
  };
}
