// The stats kernels. They sum in float64, which is well within the bounds of the GPU's float32 trees.

import { isFloatFormat } from '../shared/values.as';
import {
  decodePlane,
  forEachTile,
  formatOf,
  loadPlane,
  numberAt,
  optionsOf,
  planeOf,
  setFigure,
  SHRINK,
  TILE_WIDTH,
  widthAt,
} from './stats-tile.as';

const TINY: f64 = 5.421010862427522e-20; // 2⁻⁶⁴
const MAGNIFY: f64 = 7.922816251426434e28; // 2⁹⁶
const SUM_RADIX: f64 = 4194304;

/** `side` is 0 for the minimum and 1 for the maximum. */
function setExtreme(record: usize, channel: u32, side: u32, index: u32, width: u32): void {
  const stored = numberAt(planeOf(channel), index);
  const high = isFloatFormat(formatOf()) ? stored : floor(stored / 65536) * 65536;
  setFigure(record, 2 * side, channel, high);
  setFigure(record, 2 * side + 1, channel, stored - high);
  setFigure(record, 4 + side, channel, (index / width) * TILE_WIDTH + (index % width));
}

function findExtremes(record: usize, channel: u32, count: u32, width: u32): void {
  const plane = planeOf(channel);
  let low = Infinity;
  let high = -Infinity;
  let lowAt: u32 = 0;
  let highAt: u32 = 0;
  let nan: u32 = 0;
  let infinite: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const stored = numberAt(plane, index);
    if (!isFinite(stored)) {
      if (isNaN(stored)) nan++;
      else infinite++;
      continue;
    }
    if (stored < low) {
      low = stored;
      lowAt = index;
    }
    if (stored > high) {
      high = stored;
      highAt = index;
    }
  }
  setFigure(record, 8, channel, nan);
  setFigure(record, 9, channel, infinite);
  if (low > high) return;
  setExtreme(record, channel, 0, lowAt, width);
  setExtreme(record, channel, 1, highAt, width);
}

function findSum(record: usize, channel: u32, count: u32): void {
  const decodes = optionsOf().decodeSrgb !== 0;
  if (decodes) decodePlane(channel, count);
  const plane = planeOf(channel);
  let large: f64 = 0;
  let small: f64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const value = numberAt(plane, index);
    if (abs(value) < TINY) small += value;
    else if (isFinite(value)) large += value;
  }
  const sumsCodes = !decodes && !isFloatFormat(formatOf());
  const high = floor(large / SUM_RADIX);
  setFigure(record, 6, channel, sumsCodes ? high : large * SHRINK);
  setFigure(record, 7, channel, sumsCodes ? large - high * SUM_RADIX : small * MAGNIFY);
}

function measureRange(record: usize, left: u32, top: u32): void {
  for (let channel: u32 = 0; channel < formatOf().channels; channel++) {
    const count = loadPlane(channel, left, top);
    findExtremes(record, channel, count, widthAt(left));
    findSum(record, channel, count);
  }
}

function findSpread(record: usize, channel: u32, count: u32): void {
  const plane = planeOf(channel);
  let low = Infinity;
  let high = -Infinity;
  for (let index: u32 = 0; index < count; index++) {
    const value = numberAt(plane, index);
    if (value < low && isFinite(value)) low = value;
    if (value > high && isFinite(value)) high = value;
  }
  if (low >= high) return;
  // About the minimum, Σ d² is at most 8193 times the sum about the mean, so 27 bits outlive the subtraction.
  let finite: f64 = 0;
  let sum: f64 = 0;
  let squares: f64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const distance = numberAt(plane, index) - low;
    if (!isFinite(distance)) continue;
    finite++;
    sum += distance;
    squares += distance * distance;
  }
  const mean = sum / finite;
  const span = high - low;
  setFigure(record, 0, channel, mean / span);
  setFigure(record, 1, channel, (squares / finite - mean * mean) / (span * span));
}

function measureSpread(record: usize, left: u32, top: u32): void {
  for (let channel: u32 = 0; channel < formatOf().channels; channel++) {
    const count = loadPlane(channel, left, top);
    if (optionsOf().decodeSrgb) decodePlane(channel, count);
    findSpread(record, channel, count);
  }
}

export function statsRange(): void {
  forEachTile(TILE_WIDTH, measureRange);
}

export function statsSpread(): void {
  forEachTile(TILE_WIDTH, measureSpread);
}
