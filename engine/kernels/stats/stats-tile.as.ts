// One tile of a stats band at a time, unpacked into float64, a plane for each channel.

import { loadFloat } from '../shared/floats.as';
import { dest, params, scratch, source } from '../shared/memory.as';
import { fieldMask, lowestUnits, zeroUnits } from '../shared/texel.as';
import { isFloatFormat, scaleOf, srgbValue } from '../shared/values.as';
import { Format, SRGB_SOURCE_VALUES, StatsParams, StatsWithRows } from '../structs.as.generated';

export const TILE_WIDTH: u32 = 128;
const TILE_HEIGHT: u32 = 64;
const PLANE_BYTES: usize = 8 * TILE_WIDTH * TILE_HEIGHT;

export const SHRINK: f64 = 1.0 / 16384;

export function optionsOf(): StatsParams {
  return changetype<StatsWithRows>(params).params;
}

export function formatOf(): Format {
  return optionsOf().format;
}

/** Planes 0 to 3 are the channels'. The fifth is free. */
export function planeOf(channel: u32): usize {
  return scratch + <usize>channel * PLANE_BYTES;
}

export function numberAt(plane: usize, index: u32): f64 {
  return load<f64>(plane + (index << 3));
}

export function widthAt(left: u32): u32 {
  return min(TILE_WIDTH, optionsOf().size.x - left);
}

function loadCodes(format: Format, channel: u32, start: usize, count: u32, into: usize): void {
  const bytes = format.bytes;
  const first = start + (format.offsets[channel] >> 3);
  const shift = format.offsets[channel] & 7;
  const mask = fieldMask(format, channel);
  const zero = zeroUnits(format, channel);
  const lowest = lowestUnits(format);
  for (let x: u32 = 0; x < count; x++) {
    const units = max(((load<u32>(first + x * bytes) >> shift) & mask) ^ zero, lowest);
    store<f64>(into + (x << 3), <f64>(<i64>units - <i64>zero));
  }
}

/** Fills a channel's plane with the tile's codes or floats, in row order, and returns their count. */
export function loadPlane(channel: u32, left: u32, top: u32): u32 {
  const format = formatOf();
  const options = optionsOf();
  const bytes = format.bytes;
  const width = widthAt(left);
  const height = min(TILE_HEIGHT, options.size.y - top);
  for (let y: u32 = 0; y < height; y++) {
    const start = source + ((top + y) * options.size.x + left) * bytes;
    const into = planeOf(channel) + ((y * width) << 3);
    if (!isFloatFormat(format)) loadCodes(format, channel, start, width, into);
    else
      for (let x: u32 = 0; x < width; x++)
        store<f64>(into + (x << 3), loadFloat(format, start + x * bytes, channel));
  }
  return width * height;
}

/** Turns a plane's codes into what they mean. */
export function decodePlane(channel: u32, count: u32): void {
  if (isFloatFormat(formatOf())) return;
  const plane = planeOf(channel);
  const encoded = optionsOf().decodeSrgb !== 0 && channel < 3;
  const unit = 1 / scaleOf(formatOf(), channel);
  for (let index: u32 = 0; index < count; index++) {
    const code = numberAt(plane, index);
    store<f64>(plane + (index << 3), encoded ? srgbValue(SRGB_SOURCE_VALUES, code) : code * unit);
  }
}

export function setFigure(record: usize, field: u32, lane: u32, figure: f64): void {
  store<f32>(record + (field << 4) + (lane << 2), <f32>figure);
}

/** Calls `measure` for each tile of this width, with a record of zeros to fill. */
export function forEachTile(width: u32, measure: (record: usize, left: u32, top: u32) => void): void {
  const options = optionsOf();
  let record = dest + options.destOffset;
  for (let top: u32 = 0; top < options.size.y; top += TILE_HEIGHT) {
    for (let left: u32 = 0; left < options.size.x; left += width) {
      memory.fill(record, 0, options.fields << 4);
      measure(record, left, top);
      record += options.fields << 4;
    }
  }
}
