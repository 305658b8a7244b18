// BC6H: endpoints are interpolated as 16-bit integers, and the result is read as the bits of a half.

import { MODES, type Mode } from './bc6h-modes.ts';
import { bitReader, signExtended, TEXELS, type BitReader } from './bits.ts';
import { interpolate, readWeights } from './bptc.ts';
import { PARTITIONS } from './partitions.ts';

/** Two RGB endpoints for each subset, at the mode's width. */
function readEndpoints(read: BitReader, mode: Mode, signed: boolean): number[][] {
  const { subsets, bits, deltaBits, places } = mode;
  const stored = TEXELS.slice(0, 2 * subsets).map(() => [0, 0, 0]);
  for (const { endpoint, channel, bit } of places) stored[endpoint][channel] |= read(1) << bit;
  return stored.map((rgb, endpoint) =>
    rgb.map((field, c) => {
      const code = deltaBits && endpoint > 0 ? stored[0][c] + signExtended(field, deltaBits[c]) : field;
      return signed ? signExtended(code, bits) : code & ((1 << bits) - 1);
    }),
  );
}

/** An endpoint at 16 bits: the middle of the range that it stands for, except at zero and at the ends. */
export function unquantized(code: number, bits: number, signed: boolean): number {
  if (bits === 16 || code === 0) return code;
  if (code < 0) return -unquantized(-code, bits, signed);
  if (code >= (1 << (signed ? bits - 1 : bits)) - 1) return signed ? 0x7fff : 0xffff;
  return (2 * code + 1) << (15 - bits);
}

/** Scales 16 bits to the finite halves. The result is a half's sign and magnitude, so it may be −0. */
export function halfCode(value: number, signed: boolean): number {
  return Math.trunc((value * 31) / (signed ? 32 : 64));
}

export function decodeBc6h(block: Uint8Array, signed: boolean): number[][] {
  const read = bitReader(block);
  const low = read(2);
  const mode = MODES[low < 2 ? low : low + 4 * read(3)];
  if (!mode) return TEXELS.map(() => [0, 0, 0]);

  const endpoints = readEndpoints(read, mode, signed).map((rgb) =>
    rgb.map((code) => unquantized(code, mode.bits, signed)),
  );
  const partition = PARTITIONS[mode.subsets][read(mode.subsets === 2 ? 5 : 0)];
  const weights = readWeights(read, mode.subsets === 2 ? 3 : 4, partition);
  return partition.subsets.map((subset, texel) => {
    const [first, second] = [endpoints[2 * subset], endpoints[2 * subset + 1]];
    return first.map((value, c) => halfCode(interpolate(value, second[c], weights[texel]), signed));
  });
}
