// A texel's bit fields. Each channel's field is a 32-bit word in an unpacked texel.

import { word } from './window.as';

export const UNORM: u32 = 0;
export const SRGB: u32 = 1;
export const SNORM: u32 = 2;
export const UINT: u32 = 3;
const SINT: u32 = 4;
export const FLOAT: u32 = 5;
export const UFLOAT: u32 = 6;
export const SHARED_EXPONENT: u32 = 7;

export const FORMAT_BYTES: usize = 48;

/** A view of the words that `formatWords` makes. A channel that the format lacks has 0 bits. */
@unmanaged
export class Format {
  get encoding(): u32 {
    return word(changetype<usize>(this), 8);
  }

  get bytes(): u32 {
    return word(changetype<usize>(this), 9);
  }

  get channels(): u32 {
    return word(changetype<usize>(this), 10);
  }

  bits(channel: u32): u32 {
    return word(changetype<usize>(this), channel);
  }

  offset(channel: u32): u32 {
    return word(changetype<usize>(this), 4 + channel);
  }

  mask(channel: u32): u32 {
    return <u32>(((<u64>1) << this.bits(channel)) - 1);
  }

  /** Units are codes made unsigned by this even offset, which keeps order, means and the parity of ties. */
  zeroUnits(channel: u32): u32 {
    const signed = this.encoding === SNORM || this.encoding === SINT;
    return signed ? this.mask(channel) ^ (this.mask(channel) >> 1) : 0;
  }

  /** The lowest snorm code means −1, as the one above it does. */
  get lowestUnits(): u32 {
    return <u32>(this.encoding === SNORM);
  }
}

/** Reads up to 3 bytes past the texel, for which the window has room. */
export function loadField(format: Format, texel: usize, channel: u32): u32 {
  const offset = format.offset(channel);
  return (load<u32>(texel + (offset >> 3)) >> (offset & 7)) & format.mask(channel);
}

export function loadUnits(format: Format, texel: usize, channel: u32): u32 {
  return max(loadField(format, texel, channel) ^ format.zeroUnits(channel), format.lowestUnits);
}

function storeFields(format: Format, texel: usize, fields: usize): void {
  const bytes = format.bytes;
  if (format.bits(0) === 32) {
    for (let at: u32 = 0; at < bytes; at += 4) store<u32>(texel + at, load<u32>(fields + at));
    return;
  }
  let packed: u64 = 0;
  for (let channel: u32 = 0; channel < 4; channel++) {
    packed |= (<u64>(word(fields, channel) & format.mask(channel))) << format.offset(channel);
  }
  if (bytes === 8) store<u64>(texel, packed);
  else if (bytes === 4) store<u32>(texel, <u32>packed);
  else if (bytes === 2) store<u16>(texel, <u16>packed);
  else store<u8>(texel, <u8>packed);
}

const FIELDS = memory.data(16, 16);

export function setField(channel: u32, field: u32): void {
  store<u32>(FIELDS + (channel << 2), field);
}

/** Stores the fields that `setField` was given. */
export function storeTexel(format: Format, texel: usize): void {
  storeFields(format, texel, FIELDS);
}
