// BC4 and BC5: for each channel, two 8-bit endpoints and a 3-bit index a texel. A device may interpolate less exactly.

import { bitReader, signExtended, TEXELS } from './bits.ts';

/** The codes that a channel is decoded to. */
export interface Scale {
  signed: boolean;
  /** The code that means 1. */
  one: number;
}

/** The lowest and highest endpoint. They mean 0 or −1, and 1. */
export function endpointRange({ signed }: Scale): [number, number] {
  return signed ? [-127, 127] : [0, 255];
}

/** Falling endpoints have six values between them. Others have four, and then the ends of the range. */
export function channelPalette(first: number, second: number, scale: Scale): number[] {
  const [least, most] = endpointRange(scale);
  const [a, b] = [Math.max(first, least), Math.max(second, least)];
  const between =
    first > second
      ? [1, 2, 3, 4, 5, 6].map((step) => a + ((b - a) * step) / 7)
      : [...[1, 2, 3, 4].map((step) => a + ((b - a) * step) / 5), least, most];
  // Every divisor is odd, so no value lies halfway between two codes. Adding 0 drops the sign of −0.
  return [a, b, ...between].map((value) => Math.round((value * scale.one) / most) + 0);
}

export function decodeBc4(block: Uint8Array, scale: Scale): number[] {
  const read = bitReader(block);
  const endpoint = (): number => (scale.signed ? signExtended(read(8), 8) : read(8));
  const palette = channelPalette(endpoint(), endpoint(), scale);
  return TEXELS.map(() => palette[read(3)]);
}

export function decodeBc5(block: Uint8Array, scale: Scale): number[][] {
  const [red, green] = [decodeBc4(block, scale), decodeBc4(block.subarray(8), scale)];
  return TEXELS.map((texel) => [red[texel], green[texel]]);
}
