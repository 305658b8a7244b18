// Truevision TGA File Format Specification 2.0.

import type { Size } from '../../core/texture.ts';
import { hasSignature, viewOf } from '../file-bytes.ts';

export const LABEL = 'TGA';
const HEADER_BYTES = 18;
const FOOTER_BYTES = 26;
const FOOTER_SIGNATURE = 'TRUEVISION-XFILE.\0';
/** Where the extension area says what the attribute bits are. */
const ATTRIBUTES_TYPE = 494;
const ATTRIBUTES = { retained: 2, alpha: 3, premultiplied: 4 };
const RUN_LENGTH = 8;
const COLOR_BITS = [15, 16, 24, 32];
/** By image type, with the bits that a texel of each may have. */
const KINDS: Partial<Record<number, { kind: TgaHeader['kind']; depths: number[] }>> = {
  1: { kind: 'palette', depths: [8, 16] },
  2: { kind: 'colour', depths: COLOR_BITS },
  3: { kind: 'grey', depths: [8, 16] },
};

export interface TgaHeader extends Size {
  kind: 'palette' | 'colour' | 'grey';
  runLength: boolean;
  /** Bytes of a stored texel, and of a colour: the same, unless there is a palette. */
  texelBytes: number;
  colorBytes: number;
  palette: { offset: number; first: number; count: number };
  /**
   * `undeclared`: a colour has a spare byte, which most programs use for alpha without saying so.
   * `spare`: it has a spare byte that the file says is not alpha, or a spare bit that it does not declare.
   */
  alpha: 'none' | 'spare' | 'undeclared' | 'straight' | 'premultiplied';
  topFirst: boolean;
  rightFirst: boolean;
  interleaved: boolean;
  dataOffset: number;
}

function attributesType(bytes: Uint8Array): number | undefined {
  const footer = bytes.length - FOOTER_BYTES;
  if (footer < HEADER_BYTES || !hasSignature(bytes, FOOTER_SIGNATURE, footer + 8)) return undefined;
  const extension = viewOf(bytes).getUint32(footer, true);
  return extension === 0 ? undefined : bytes.at(extension + ATTRIBUTES_TYPE);
}

function alphaOf(bytes: Uint8Array, grey: boolean, colorBits: number): TgaHeader['alpha'] {
  const declaredBits = bytes[17] & 15;
  const type = attributesType(bytes);
  const spareByte = colorBits === (grey ? 16 : 32);
  if (!spareByte && colorBits !== 16) return 'none';
  if (!spareByte && declaredBits !== 1) return 'spare';
  if (type === ATTRIBUTES.premultiplied) return 'premultiplied';
  if (type === undefined) return declaredBits > 0 ? 'straight' : 'undeclared';
  if (type === ATTRIBUTES.alpha) return 'straight';
  return declaredBits > 0 || type === ATTRIBUTES.retained ? 'undeclared' : 'spare';
}

/** A TGA file has no signature: it is one if every field of its header has a possible value. */
export function readHeader(bytes: Uint8Array): TgaHeader | undefined {
  if (bytes.length < HEADER_BYTES) return undefined;
  const [idBytes, hasPalette, imageType] = bytes;
  const [first, count, width, height] = [3, 5, 12, 14].map((at) => viewOf(bytes).getUint16(at, true));
  const [paletteBits, texelBits, descriptor] = [bytes[7], bytes[16], bytes[17]];
  const type = KINDS[imageType & ~RUN_LENGTH];
  if (!type?.depths.includes(texelBits) || width * height === 0 || (descriptor & 15) > 8) return undefined;
  const { kind } = type;
  const paletteFits = hasPalette === 1 && (count === 0 || COLOR_BITS.includes(paletteBits));
  if (!paletteFits && (hasPalette !== 0 || kind === 'palette')) return undefined;
  const colorBits = kind === 'palette' ? paletteBits : texelBits;
  return {
    kind,
    width,
    height,
    runLength: (imageType & RUN_LENGTH) !== 0,
    texelBytes: Math.ceil(texelBits / 8),
    colorBytes: Math.ceil(colorBits / 8),
    palette: { offset: HEADER_BYTES + idBytes, first, count },
    alpha: alphaOf(bytes, kind === 'grey', colorBits),
    topFirst: (descriptor & 0x20) !== 0,
    rightFirst: (descriptor & 0x10) !== 0,
    interleaved: descriptor >> 6 !== 0,
    dataOffset: HEADER_BYTES + idBytes + hasPalette * count * Math.ceil(paletteBits / 8),
  };
}
