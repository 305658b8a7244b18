// EAC, and the alpha of ETC2, from the Khronos Data Format Specification. Blocks are big-endian, with texels in columns.

import { isSigned, type Format } from '../../../core/formats.ts';
import { channelsDecoder, clamped, type BlockDecoder } from './block.ts';

/** Each row gives the modifiers of indices 4 to 7. Those of 0 to 3 are their complements. */
export const EAC_MODIFIERS: Int8Array = Int8Array.from(
  [
    [2, 5, 8, 14],
    [2, 6, 9, 12],
    [1, 4, 7, 12],
    [1, 3, 5, 12],
    [2, 5, 7, 11],
    [2, 6, 8, 10],
    [3, 6, 7, 10],
    [2, 4, 7, 10],
    [1, 5, 7, 9],
    [1, 4, 7, 9],
    [1, 3, 7, 9],
    [1, 4, 6, 9],
    [2, 3, 6, 9],
    [0, 1, 2, 9],
    [3, 5, 7, 8],
    [2, 4, 6, 8],
  ].flatMap((row) => [...row.map((modifier) => ~modifier), ...row]),
);

type CodeOf = (base: number, multiplier: number, modifier: number) => number;

function unsignedCode(base: number, multiplier: number, modifier: number): number {
  const code = clamped(8 * base + 4 + (8 * multiplier || 1) * modifier, 0, 2047);
  return (code << 5) | (code >> 6);
}

function signedCode(base: number, multiplier: number, modifier: number): number {
  const code = 8 * Math.max((base << 24) >> 24, -127) + (8 * multiplier || 1) * modifier;
  const size = Math.min(Math.abs(code), 1023);
  return code < 0 ? -((size << 5) | (size >> 5)) : (size << 5) | (size >> 5);
}

function channelDecoder(codeOf: CodeOf): BlockDecoder {
  const palette = new Int32Array(8);
  return (file, at, texels) => {
    const base = file.getUint8(at);
    const choice = file.getUint8(at + 1);
    for (let index = 0; index < 8; index++)
      palette[index] = codeOf(base, choice >> 4, EAC_MODIFIERS[8 * (choice & 15) + index]);
    const left = file.getInt32(at + 1);
    const right = file.getInt32(at + 4);
    for (let place = 0; place < 8; place++) {
      const texel = 4 * (place & 3) + (place >> 2);
      texels[texel] = palette[(left >> (21 - 3 * place)) & 7];
      texels[texel + 2] = palette[(right >> (21 - 3 * place)) & 7];
    }
  };
}

export function eacAlphaDecoder(): BlockDecoder {
  return channelDecoder((base, multiplier, modifier) => clamped(base + multiplier * modifier, 0, 255));
}

/** Its 11 bits become 16. */
export function eacDecoder(format: Format): BlockDecoder {
  return channelsDecoder(channelDecoder(isSigned(format) ? signedCode : unsignedCode), format.channels, 16);
}
