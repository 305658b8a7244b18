import { DARKEST, SHRINK, type Projection, type StatsStep, type Weighting } from '../../core/steps/stats.ts';
import type { Size } from '../../core/texture.ts';
import { FLOAT_ERROR, FLUSH_ERROR } from '../expectation.ts';
import { DECODE_ERROR, TREE_ERROR, type Figure } from './record.ts';
import type { Tile } from './tile.ts';

/** A row's weight is rounded once. A cube texel's is a product of three square roots, a quotient and a series. */
const AREA_ERRORS = { flat: 0, equirect: FLOAT_ERROR, cube: 48 * FLOAT_ERROR };

/** The solid angle between the centre of a cube's face and the point (u, v) on it. */
function cornerAngle(u: number, v: number): number {
  return Math.atan((u * v) / Math.sqrt(1 + u * u + v * v));
}

function areaOf(projection: Projection, { width, height }: Size, x: number, y: number): number {
  if (projection === 'equirect') {
    const step = Math.PI / height;
    return (Math.cos(y * step) - Math.cos((y + 1) * step)) / (2 * Math.sin(step / 2));
  }
  const side = 2 / width;
  const [u, v] = [x * side - 1, y * side - 1];
  const angle =
    cornerAngle(u + side, v + side) - cornerAngle(u, v + side) - cornerAngle(u + side, v) + cornerAngle(u, v);
  return angle / side ** 2;
}

/** Ω of each texel. */
function areasOf(
  { projection, inputs: [input] }: StatsStep<Weighting>,
  { left, top, width, values }: Tile,
): Float64Array {
  const areas = new Float64Array(values[0].length).fill(1);
  if (projection === 'flat') return areas;
  for (let i = 0; i < areas.length; i++) {
    const sameRow = projection === 'equirect' && i % width > 0;
    areas[i] = sameRow
      ? areas[i - 1]
      : areaOf(projection, input, left + (i % width), top + Math.floor(i / width));
  }
  return areas;
}

/** Over a channel's finite values: Σ w·v, Σ|w·v| and Σ w. */
export interface WeightedSums {
  count: number;
  sum: number;
  size: number;
  weight: number;
}

function channelSums(
  { alpha }: Weighting,
  { values }: Tile,
  areas: Float64Array,
  channel: number,
): WeightedSums {
  const [own, alphas] = [values[channel], values[3]];
  const byAlpha = alpha !== 'independent' && channel < 3;
  const holdsAlpha = alpha === 'premultiplied';
  let [count, sum, size, weight] = [0, 0, 0, 0];
  for (let i = 0; i < own.length; i++) {
    if (!Number.isFinite(own[i])) continue;
    let coverage = 1;
    if (byAlpha) coverage = alphas[i] >= 2 ** -32 ? Math.min(alphas[i], 1) : 0;
    const term = own[i] * areas[i] * (holdsAlpha ? 1 : coverage);
    count++;
    sum += term;
    size += Math.abs(term);
    weight += areas[i] * coverage;
  }
  return { count, sum, size, weight };
}

/** The least that a number may be, its exact value, and the most. */
export type Range = [low: number, exact: number, high: number];

/** Σ Ω·t, Σ Ω·|t|, and Σ Ω times a kernel's error in t. */
export type AreaSum = [sum: number, size: number, error: number];

/** Over the texels whose colour is finite. */
export interface LightSums {
  count: number;
  area: number;
  min: Range;
  max: Range;
  luminance: AreaSum;
  stops: AreaSum;
}

function lightSums({ coefficients }: Weighting, { values }: Tile, areas: Float64Array): LightSums {
  const colors = values.slice(0, 3);
  const min: Range = [Infinity, Infinity, Infinity];
  const max: Range = [-Infinity, -Infinity, -Infinity];
  const light: LightSums = { count: 0, area: 0, min, max, luminance: [0, 0, 0], stops: [0, 0, 0] };
  for (let i = 0; i < areas.length; i++) {
    let [luminance, size] = [0, 0];
    for (let c = 0; c < colors.length; c++) {
      luminance += colors[c][i] * coefficients[c];
      size += Math.abs(colors[c][i] * coefficients[c]);
    }
    if (!Number.isFinite(size)) continue;
    // A coefficient, a product and two additions are rounded.
    const error = (DECODE_ERROR + 4 * FLOAT_ERROR) * size + (8 * FLUSH_ERROR) / SHRINK;
    for (let side = 0; side < 3; side++) {
      min[side] = Math.min(min[side], luminance + (side - 1) * error);
      max[side] = Math.max(max[side], luminance + (side - 1) * error);
    }
    const stops = Math.log2(Math.max(luminance, DARKEST));
    const ratio = Math.max(luminance + error, DARKEST) / Math.max(luminance - error, DARKEST);
    // Near 1, log₂ is its tangent. WGSL's log2 is good to 3 units in the last place, or to 2⁻²¹ near 1.
    const doubt = ratio < 1.001 ? (ratio - 1) * Math.LOG2E : Math.log2(ratio);
    light.count++;
    light.area += areas[i];
    addTerm(light.luminance, areas[i], luminance, error);
    addTerm(light.stops, areas[i], stops, doubt + 4 * FLOAT_ERROR * (Math.abs(stops) + 2));
  }
  return light;
}

function addTerm(sums: AreaSum, area: number, term: number, error: number): void {
  sums[0] += area * term;
  sums[1] += area * Math.abs(term);
  sums[2] += area * error;
}

export function weightedSums(
  step: StatsStep<Weighting>,
  tile: Tile,
): { channels: WeightedSums[]; light: LightSums } {
  const areas = areasOf(step, tile);
  const channels = tile.values.map((_, channel) => channelSums(step, tile, areas, channel));
  return { channels, light: lightSums(step, tile, areas) };
}

/** A sum of `count` terms that are each off by `error` of themselves, and by four flushed denormals. */
function treeSum(sum: number, size: number, count: number, error: number): Figure {
  return [sum, (TREE_ERROR + error) * size + 4 * FLUSH_ERROR * count];
}

function luminanceFields(
  { count, area, min, max, luminance, stops }: LightSums,
  areaError: number,
): Figure[][] {
  if (count === 0) return [[], []];
  const extreme = ([low, exact, high]: Range): Figure => [
    SHRINK * exact,
    SHRINK * Math.max(high - exact, exact - low),
  ];
  const byArea = ([sum, size, error]: AreaSum, scale: number): Figure => {
    const [value, margin = 0] = treeSum(scale * sum, scale * size, count, areaError + FLOAT_ERROR);
    return [value, margin + scale * error];
  };
  return [
    [extreme(min), extreme(max), byArea(luminance, SHRINK), byArea(stops, 1)],
    [treeSum(area, area, count, areaError)],
  ];
}

/** `record[field][channel]` */
export function weightedRecord(step: StatsStep<Weighting>, tile: Tile): Figure[][] {
  const { channels, light } = weightedSums(step, tile);
  const weightError = AREA_ERRORS[step.projection] + DECODE_ERROR + FLOAT_ERROR;
  const termError = weightError + DECODE_ERROR + FLOAT_ERROR;
  return [
    channels.map(({ sum, size, count }) => treeSum(SHRINK * sum, SHRINK * size, count, termError)),
    channels.map(({ weight, count }) => treeSum(weight, weight, count, weightError)),
    ...luminanceFields(light, AREA_ERRORS[step.projection]),
  ];
}
