// A texel is its packed words, in a vec4u. This part turns it into one number a channel and back.

// Kernels compare these: normalized encodings come first, then integers, then floats.
alias Encoding = u32;
const UNORM: Encoding = 0;
const SRGB: Encoding = 1;
const SNORM: Encoding = 2;
const UINT: Encoding = 3;
const SINT: Encoding = 4;
const FLOAT: Encoding = 5;
const UFLOAT: Encoding = 6;
const SHARED_EXPONENT: Encoding = 7;

// A channel that the format lacks has 0 bits. A shared exponent is the fourth field.
struct Format {
  bits: vec4u,
  offsets: vec4u,
  encoding: Encoding,
  bytes: u32,
  channels: u32,
}

const IS_COLOR = vec4(true, true, true, false);

fn field_mask(format: Format) -> vec4u {
  return select((vec4(1u) << format.bits) - 1u, vec4(0xffffffffu), format.bits == vec4(32u));
}

fn unpack_fields(format: Format, texel: vec4u) -> vec4u {
  if format.bits.x == 32u {
    return texel & field_mask(format);
  }
  let words = select(texel.xxxx, texel.yyyy, format.offsets >= vec4(32u));
  return (words >> (format.offsets & vec4(31u))) & field_mask(format);
}

fn pack_fields(format: Format, fields: vec4u) -> vec4u {
  let masked = fields & field_mask(format);
  if format.bits.x == 32u {
    return masked;
  }
  let placed = masked << (format.offsets & vec4(31u));
  if format.bytes == 8u {
    return vec4(placed.x | placed.y, placed.z | placed.w, 0u, 0u);
  }
  return vec4(placed.x | placed.y | placed.z | placed.w, 0u, 0u, 0u);
}

// Units are codes made unsigned: signed ones are offset by half their range. The offset is even, so
// order, means and the parity of ties all carry over.
fn zero_units(format: Format) -> vec4u {
  let signed = format.encoding == SNORM || format.encoding == SINT;
  return select(vec4(0u), field_mask(format) ^ (field_mask(format) >> vec4(1u)), signed);
}

// The lowest snorm code means −1, as the one above it does.
fn lowest_units(format: Format) -> vec4u {
  return vec4(u32(format.encoding == SNORM));
}

fn unpack_units(format: Format, texel: vec4u) -> vec4u {
  return max(unpack_fields(format, texel) ^ zero_units(format), lowest_units(format));
}

fn pack_units(format: Format, units: vec4u) -> vec4u {
  return pack_fields(format, units ^ zero_units(format));
}
