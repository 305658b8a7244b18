import { coverageOf } from '../shared/floats.as';
import { params } from '../shared/memory.as';
import { CUBE, EQUIRECT, INDEPENDENT, PREMULTIPLIED, StatsWithRows } from '../structs.as.generated';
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

const DARKEST: f64 = 1.0 / 16384;

/** The plane that holds each texel's Ω. */
const AREAS: u32 = 4;

/** Van Oosterom and Strackee's solid angle of the right triangle (u0, v0), (u1, v0), (u1, v1) on a face. */
function triangleAngle(u0: f64, v0: f64, u1: f64, v1: f64): f64 {
  const a = sqrt(u0 * u0 + v0 * v0 + 1);
  const b = sqrt(u1 * u1 + v0 * v0 + 1);
  const c = sqrt(u1 * u1 + v1 * v1 + 1);
  const below =
    a * b * c + (u0 * u1 + v0 * v0 + 1) * c + (u0 * u1 + v0 * v1 + 1) * b + (u1 * u1 + v0 * v1 + 1) * a;
  return 2 * Math.atan(((u1 - u0) * (v1 - v0)) / below);
}

function areaOf(x: u32, y: u32): f64 {
  const options = optionsOf();
  if (options.projection === EQUIRECT) return changetype<StatsWithRows>(params).weights[y];
  if (options.projection !== CUBE) return 1;
  const side: f64 = 2 / <f64>options.size.x;
  const u = <f64>x * side - 1;
  const v = <f64>(y + options.firstRow) * side - 1;
  return (triangleAngle(u, v, u + side, v + side) + triangleAngle(u + side, v + side, u, v)) / (side * side);
}

function weighChannel(record: usize, channel: u32, count: u32): void {
  const alpha = channel === 3 ? INDEPENDENT : optionsOf().alpha;
  let sum: f64 = 0;
  let weights: f64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const value = numberAt(planeOf(channel), index);
    if (!isFinite(value)) continue;
    const area = numberAt(planeOf(AREAS), index);
    const weight = alpha === INDEPENDENT ? area : area * coverageOf(<f32>numberAt(planeOf(3), index));
    sum += value * (alpha === PREMULTIPLIED ? area : weight);
    weights += weight;
  }
  setFigure(record, 0, channel, sum * SHRINK);
  setFigure(record, 1, channel, weights);
}

function weighLuminance(record: usize, count: u32): void {
  const colors = min<u32>(formatOf().channels, 3);
  let low = Infinity;
  let high = -Infinity;
  let sum: f64 = 0;
  let stops: f64 = 0;
  let areas: f64 = 0;
  for (let index: u32 = 0; index < count; index++) {
    let luminance: f64 = 0;
    for (let channel: u32 = 0; channel < colors; channel++)
      luminance += numberAt(planeOf(channel), index) * optionsOf().coefficients[channel];
    if (!isFinite(luminance)) continue;
    const area = numberAt(planeOf(AREAS), index);
    if (luminance < low) low = luminance;
    if (luminance > high) high = luminance;
    sum += area * luminance;
    stops += area * Math.log2(luminance > DARKEST ? luminance : DARKEST);
    areas += area;
  }
  if (areas === 0) return;
  setFigure(record, 2, 0, low * SHRINK);
  setFigure(record, 2, 1, high * SHRINK);
  setFigure(record, 2, 2, sum * SHRINK);
  setFigure(record, 2, 3, stops);
  setFigure(record, 3, 0, areas);
}

function measureWeighted(record: usize, left: u32, top: u32): void {
  const channels = formatOf().channels;
  const width = widthAt(left);
  let count: u32 = 0;
  for (let channel: u32 = 0; channel < channels; channel++) {
    count = loadPlane(channel, left, top);
    decodePlane(channel, count);
  }
  for (let y: u32 = 0; y < count / width; y++) {
    for (let x: u32 = 0; x < width; x++)
      store<f64>(planeOf(AREAS) + ((y * width + x) << 3), areaOf(left + x, top + y));
  }
  for (let channel: u32 = 0; channel < channels; channel++) weighChannel(record, channel, count);
  weighLuminance(record, count);
}

export function statsWeighted(): void {
  forEachTile(TILE_WIDTH, measureWeighted);
}
