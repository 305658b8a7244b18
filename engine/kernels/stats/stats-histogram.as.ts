import { lookUp, word } from '../shared/memory.as';
import { zeroUnits } from '../shared/texel.as';
import { isFloatFormat } from '../shared/values.as';
import {
  forEachTile,
  formatOf,
  loadPlane,
  numberAt,
  optionsOf,
  planeOf,
  setFigure,
  TILE_WIDTH,
} from './stats-tile.as';

const HISTOGRAM_TILE_WIDTH: u32 = 512;
const FLOAT_ZERO: u32 = 0x80000000;

/** The code or float that a key of the table stands for. */
function thresholdOf(channel: u32, place: u32): f64 {
  const key = lookUp(channel * (optionsOf().fields - 1) + place);
  if (!isFloatFormat(formatOf())) return <f64>key - <f64>zeroUnits(formatOf(), channel);
  return reinterpret<f32>(key >= FLOAT_ZERO ? key - FLOAT_ZERO : 0 - key);
}

function countChannel(record: usize, channel: u32, left: u32, top: u32): void {
  const fields = optionsOf().fields;
  const firstStride: u32 = 1 << (31 - clz(fields - 2));
  // Thresholds are padded to a power of two with ones that nothing passes.
  const thresholds = planeOf(4);
  const counts = thresholds + (firstStride << 4);
  for (let edge: u32 = 0; edge < 2 * firstStride; edge++) {
    const reachable = edge < optionsOf().reachableEdges[channel];
    store<f64>(thresholds + (edge << 3), reachable ? thresholdOf(channel, 1 + edge) : Infinity);
  }
  memory.fill(counts, 0, fields << 2);

  const cutoff = thresholdOf(channel, 0);
  const plane = planeOf(channel);
  let covered: u32 = 0;
  for (let x = left; x < min(left + HISTOGRAM_TILE_WIDTH, optionsOf().size.x); x += TILE_WIDTH) {
    const count = loadPlane(channel, x, top);
    for (let index: u32 = 0; index < count; index++) {
      const stored = numberAt(plane, index);
      if (!isFinite(stored)) continue;
      let passed: u32 = 0;
      for (let stride = firstStride; stride > 0; stride >>= 1)
        passed += stride * <u32>(stored >= numberAt(thresholds, passed + stride - 1));
      store<u32>(counts + (passed << 2), word(counts, passed) + 1);
      covered += <u32>(stored >= cutoff);
    }
  }
  for (let field: u32 = 0; field < fields - 1; field++)
    setFigure(record, field, channel, word(counts, field));
  setFigure(record, fields - 1, channel, covered);
}

function measureHistogram(record: usize, left: u32, top: u32): void {
  for (let channel: u32 = 0; channel < formatOf().channels; channel++)
    countChannel(record, channel, left, top);
}

export function statsHistogram(): void {
  forEachTile(HISTOGRAM_TILE_WIDTH, measureHistogram);
}
