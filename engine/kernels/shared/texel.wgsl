// A texel is its packed words, in a vec4u. This part turns it into one number a channel and back.

const UNORM = 0u;
const SRGB = 1u;
const SNORM = 2u;
const UINT = 3u;
const SINT = 4u;
const FLOAT = 5u;
const UFLOAT = 6u;
const SHARED_EXPONENT = 7u;

// A channel that the format lacks has 0 bits.
struct Format {
  bits: vec4u,
  offsets: vec4u,
  encoding: u32,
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
