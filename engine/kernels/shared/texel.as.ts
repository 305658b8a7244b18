// A texel's bit fields. Each channel's field is a 32-bit word in an unpacked texel.

import { Format, SINT, SNORM } from '../structs.as.generated';
import { word } from './memory.as';

export function fieldMask(format: Format, channel: u32): u32 {
  return <u32>(((<u64>1) << format.bits[channel]) - 1);
}

/** Units are codes made unsigned by this even offset, which keeps order, means and the parity of ties. */
export function zeroUnits(format: Format, channel: u32): u32 {
  const signed = format.encoding === SNORM || format.encoding === SINT;
  return signed ? <u32>(((<u64>1) << format.bits[channel]) >> 1) : 0;
}

/** The lowest snorm code means −1, as the one above it does. */
export function lowestUnits(format: Format): u32 {
  return <u32>(format.encoding === SNORM);
}

/** Reads up to 3 bytes past the texel, for which the host leaves room. */
export function loadField(format: Format, texel: usize, channel: u32): u32 {
  const offset = format.offsets[channel];
  return (load<u32>(texel + (offset >> 3)) >> (offset & 7)) & fieldMask(format, channel);
}

export function loadUnits(format: Format, texel: usize, channel: u32): u32 {
  return max(loadField(format, texel, channel) ^ zeroUnits(format, channel), lowestUnits(format));
}

function storeFields(format: Format, texel: usize, fields: usize): void {
  const bytes = format.bytes;
  if (format.bits[0] === 32) {
    for (let at: u32 = 0; at < bytes; at += 4) store<u32>(texel + at, load<u32>(fields + at));
    return;
  }
  let packed: u64 = 0;
  for (let channel: u32 = 0; channel < 4; channel++) {
    packed |= (<u64>(word(fields, channel) & fieldMask(format, channel))) << format.offsets[channel];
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
