// A strip's texels as the codes that its blocks aim at: four for each texel, and 0 for a channel that the blocks lack.

import { FORMATS, highestCode, isFloat, isSigned, type Format } from '../../../core/formats.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { Image } from '../../../core/texture.ts';
import { clamped } from '../decode/block.ts';
import { LARGEST_HALF } from '../structs.generated.ts';

const INFINITE_HALF = 0x7c00;

/** Its bits, as sign and magnitude. */
export function codeOfHalf(half: number): number {
  return half > 0x7fff ? -(half & 0x7fff) : half;
}

/** How many codes of these texels count as one of 8 bits. In a half, 16 codes are about one per cent. */
export function codeUnit(texels: Format): number {
  return isFloat(texels) ? 16 : 2 ** (texels.bits[0] - 8);
}

function fromHalves({ buffer, byteOffset, length }: Uint8Array, least: number, codes: Int32Array): Counts {
  const halves = new Uint16Array(buffer, byteOffset, length / 2);
  const counts = emptyCounts();
  for (let texel = 0; texel < halves.length; texel += 4) {
    let [nan, infinite, outside] = [false, false, false];
    for (let at = texel; at < texel + 3; at++) {
      const [code, size] = [codeOfHalf(halves[at]), halves[at] & 0x7fff];
      codes[at] = size > INFINITE_HALF ? 0 : clamped(code, least, LARGEST_HALF);
      nan ||= size > INFINITE_HALF;
      infinite ||= size === INFINITE_HALF;
      outside ||= code < least && size < INFINITE_HALF;
    }
    counts.nan += Number(nan);
    counts.infinite += Number(infinite);
    counts.clamped += Number(outside);
  }
  return counts;
}

function fromNormalized(
  { buffer, byteOffset, length }: Uint8Array,
  format: Format,
  codes: Int32Array,
): Counts {
  const { channels, bits } = format;
  const [Narrow, Wide] = isSigned(format) ? [Int8Array, Int16Array] : [Uint8Array, Uint16Array];
  const stored = new (bits[0] === 8 ? Narrow : Wide)(
    buffer as ArrayBuffer,
    byteOffset,
    (8 * length) / bits[0],
  );
  const least = -highestCode(format);
  let translucent = 0;
  for (let texel = 0, at = 0; at < stored.length; texel += 4) {
    for (let channel = 0; channel < channels; channel++)
      codes[texel + channel] = Math.max(stored[at++], least);
    if (channels === 4 && codes[texel + 3] < 255) translucent++;
  }
  return { ...emptyCounts(), translucent };
}

/** With the counts that do not depend on the blocks. */
export function codesOf({ format, width, height, data }: Image, blocks: Format): [Int32Array, Counts] {
  const codes = new Int32Array(4 * width * height);
  const counts = isFloat(FORMATS[format])
    ? fromHalves(data, blocks.name === 'bc6h-rgb-float' ? -LARGEST_HALF : 0, codes)
    : fromNormalized(data, FORMATS[format], codes);
  return [codes, counts];
}
