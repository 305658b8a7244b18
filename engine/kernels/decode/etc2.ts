// ETC2, from the Khronos Data Format Specification. A block is two big-endian words: `high` has the colours, and `low`
// the indices of the texels, in columns. A difference that overflows in R, G or B selects the T, H or planar mode.

import { storesAlpha, type Format } from '../../../core/formats.ts';
import { clamped, rgba, setAlphas, signExtended, widened, type BlockDecoder } from './block.ts';
import { eacAlphaDecoder } from './eac.ts';

export const SMALL_MODIFIERS: number[] = [2, 5, 9, 13, 18, 24, 33, 47];
export const LARGE_MODIFIERS: number[] = [8, 17, 29, 42, 60, 80, 106, 183];
export const DISTANCES: number[] = [3, 6, 11, 16, 23, 32, 41, 64];

function field(word: number, lowest: number, bits: number): number {
  return (word >>> lowest) & ((1 << bits) - 1);
}

/** Of three 4-bit channels, red on top. */
function color444(code: number): number {
  return 17 * rgba(code >> 8, (code >> 4) & 15, code & 15, 0);
}

/** Opaque, with `amount` added to R, G and B. */
function brightened(color: number, amount: number): number {
  return rgba(
    clamped((color & 255) + amount, 0, 255),
    clamped(((color >> 8) & 255) + amount, 0, 255),
    clamped(((color >> 16) & 255) + amount, 0, 255),
    255,
  );
}

/** The second half's 5-bit code, of the channel whose byte starts at bit `lowest`. */
function sumAt(high: number, lowest: number): number {
  return field(high, lowest + 3, 5) + signExtended(high >> lowest, 3);
}

/** Four colours for each half of the block. */
function setHalves(high: number, differential: boolean, opaque: boolean, palette: Int32Array): void {
  for (let half = 0; half < 2; half++) {
    let color = 0;
    for (let lowest = 24; lowest > 0; lowest -= 8) {
      const code = differential
        ? widened(half ? sumAt(high, lowest) : field(high, lowest + 3, 5), 5)
        : widened(field(high, lowest + 4 - 4 * half, 4), 4);
      color |= code << (24 - lowest);
    }
    const row = field(high, 5 - 3 * half, 3);
    palette[4 * half] = brightened(color, opaque ? SMALL_MODIFIERS[row] : 0);
    palette[4 * half + 1] = brightened(color, LARGE_MODIFIERS[row]);
    palette[4 * half + 2] = brightened(color, -SMALL_MODIFIERS[row]);
    palette[4 * half + 3] = brightened(color, -LARGE_MODIFIERS[row]);
  }
}

function setT(high: number, palette: Int32Array): void {
  const second = color444(field(high, 4, 12));
  const distance = DISTANCES[2 * field(high, 2, 2) + (high & 1)];
  palette[0] = brightened(color444((field(high, 27, 2) << 10) | field(high, 16, 10)), 0);
  for (let index = 1; index < 4; index++) palette[index] = brightened(second, (2 - index) * distance);
  palette.copyWithin(4, 0, 4);
}

function setH(high: number, palette: Int32Array): void {
  const first = (field(high, 24, 7) << 5) | (field(high, 19, 2) << 3) | field(high, 15, 3);
  const second = field(high, 3, 12);
  const distance = DISTANCES[(high & 4) + 2 * (high & 1) + (first >= second ? 1 : 0)];
  for (let index = 0; index < 4; index++)
    palette[index] = brightened(color444(index < 2 ? first : second), index & 1 ? -distance : distance);
  palette.copyWithin(4, 0, 4);
}

/** Adds the channel at bit `shift` from its codes at the origin, four texels to the right and four below. */
function addPlane(texels: Int32Array, shift: number, origin: number, right: number, below: number): void {
  const bits = shift === 8 ? 7 : 6;
  const start = widened(origin, bits);
  const across = widened(right, bits) - start;
  const down = widened(below, bits) - start;
  for (let texel = 0; texel < 16; texel++)
    texels[texel] |=
      clamped(start + (((texel & 3) * across + (texel >> 2) * down + 2) >> 2), 0, 255) << shift;
}

function decodePlanar(high: number, low: number, texels: Int32Array): void {
  const green = (field(high, 24, 1) << 6) | field(high, 17, 6);
  const blue = (field(high, 16, 1) << 5) | (field(high, 11, 2) << 3) | field(high, 7, 3);
  texels.fill(rgba(0, 0, 0, 255));
  addPlane(texels, 0, field(high, 25, 6), 2 * field(high, 2, 5) + (high & 1), field(low, 13, 6));
  addPlane(texels, 8, green, field(low, 25, 7), field(low, 6, 7));
  addPlane(texels, 16, blue, field(low, 19, 6), field(low, 0, 6));
}

/** With one bit of alpha, the bit that would choose differences says instead that the block is opaque. */
function colorDecoder(oneBitAlpha: boolean): BlockDecoder {
  const palette = new Int32Array(8);
  return (file, at, texels) => {
    const high = file.getInt32(at);
    const low = file.getInt32(at + 4);
    const differential = oneBitAlpha || (high & 2) !== 0;
    const opaque = !oneBitAlpha || (high & 2) !== 0;
    if (differential && sumAt(high, 24) >> 5) setT(high, palette);
    else if (differential && sumAt(high, 16) >> 5) setH(high, palette);
    else if (differential && sumAt(high, 8) >> 5) return decodePlanar(high, low, texels);
    else setHalves(high, differential, opaque, palette);
    if (!opaque) palette[2] = palette[6] = 0;

    for (let place = 0; place < 16; place++) {
      const half = (place >> (high & 1 ? 1 : 3)) & 1;
      const index = 2 * field(low, 16 + place, 1) + field(low, place, 1);
      texels[4 * (place & 3) + (place >> 2)] = palette[4 * half + index];
    }
  };
}

export function etc2Decoder(format: Format): BlockDecoder {
  if (format.bytes === 8) return colorDecoder(storesAlpha(format));
  const [decodeAlphas, decodeColors, alphas] = [eacAlphaDecoder(), colorDecoder(false), new Int32Array(16)];
  return (file, at, texels) => {
    decodeAlphas(file, at, alphas);
    decodeColors(file, at + 8, texels);
    setAlphas(texels, alphas);
  };
}
