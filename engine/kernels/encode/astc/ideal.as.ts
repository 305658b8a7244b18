// The ideal weights of a layout, and what a grid keeps of them. astc-ideal.wgsl gives the units.

import { greatestOf, sumOf } from '../../shared/lanes.as';
import { TABLE, word } from '../../shared/memory.as';
import {
  add,
  loadVec,
  magnitude,
  mul,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  w,
} from '../../shared/vector.as';
import {
  AstcGrid,
  FILTER_BITS,
  MOST_BLOCK_TEXELS,
  NO_KEY,
  OUTSIDE,
  TO_TEXELS,
} from '../../structs.as.generated';
import { TEXELS } from '../block.as';
import { axisOfCovariance } from '../lines/covariance.as';
import {
  candidate,
  channelsOf,
  height,
  isHigh,
  planeCount,
  subsetOf,
  texelCount,
  width,
} from './candidate.as';
import { countOf, takeCovariance } from './layouts.as';
import { tables } from './tables.as';

/** A word for each texel, and room for a vector that starts at the last. */
const FIELD_BYTES: u32 = 4 * MOST_BLOCK_TEXELS + 16;

/** A field for each plane. */
const IDEAL = memory.data(2 * FIELD_BYTES, 16);
/** A field for each plane: the length of each texel's line. It is 0 outside the image. */
const LENGTHS = memory.data(2 * FIELD_BYTES, 16);
const FILTERED_ACROSS = memory.data(FIELD_BYTES, 16);
export const FILTERED = memory.data(FIELD_BYTES, 16);

/** Some subset's weights say only which side each alpha is on. */
export let bySides: bool = false;
/** Of each texel's lines. */
export let squaredLengths: i32 = 0;

export function idealOf(plane: u32): usize {
  return IDEAL + plane * FIELD_BYTES;
}

/** One step of Newton's method, from between the largest component and their sum. */
function lengthOf(axis: Vec): i32 {
  const guess = (greatestOf(magnitude(axis)) + sumOf(magnitude(axis))) / 2 + 1;
  return (guess + sumOf(mul(axis, axis)) / guess) / 2;
}

function hasBothSides(subset: u32): bool {
  let sides = 0;
  for (let texel: u32 = 0; texel < texelCount; texel++)
    sides |= i32(subsetOf(texel) === subset) << i32(isHigh(texel));
  return sides === 3;
}

function projectLine(subset: u32, plane: u32, keepSides: bool): void {
  const ideal = idealOf(plane);
  takeCovariance(subset, channelsOf(plane));
  let axis = axisOfCovariance();
  // The second endpoint must be the brighter.
  if (sumOf(axis) - w(axis) < 0) axis = sub(splat(0), axis);
  const sided = keepSides && w(channelsOf(plane)) !== 0 && hasBothSides(subset);
  if (sided) axis = vec4(0, 0, 0, w(axis) < 0 ? -64 : 64);
  bySides = bySides || sided;

  let low = <i32>NO_KEY;
  let high = -low;
  for (let texel: u32 = 0; texel < texelCount; texel++) {
    if (subsetOf(texel) !== subset) continue;
    const place = sumOf(mul(axis, sided ? splat(255 * i32(isHigh(texel))) : loadVec(TEXELS, texel)));
    store<i32>(ideal + 4 * texel, place);
    low = min(low, place);
    high = max(high, place);
  }
  const range = high > low ? high - low : 0;
  const scale = ((1 << 30) + range) / max(range, 1);
  const length = (4 * range) / max(lengthOf(axis), 1);
  squaredLengths += countOf(subset) * length * length;
  for (let texel: u32 = 0; texel < texelCount; texel++) {
    if (subsetOf(texel) !== subset) continue;
    store<i32>(ideal + 4 * texel, range > 0 ? ((<i32>word(ideal, texel) - low) * scale) >> 20 : 512);
    store<i32>(LENGTHS + plane * FIELD_BYTES + 4 * texel, length);
  }
}

/** With `keepSides`, a subset that has alphas on both sides gives each side one end of alpha's line. */
export function project(keepSides: bool): void {
  bySides = false;
  squaredLengths = 0;
  for (let plane: u32 = 0; plane < planeCount(); plane++) {
    memory.fill(LENGTHS + plane * FIELD_BYTES, 0, 4 * texelCount + 16);
    for (let subset: u32 = 0; subset < candidate.subsets; subset++) projectLine(subset, plane, keepSides);
    const ideal = idealOf(plane);
    for (let texel: u32 = 0; texel < texelCount; texel++)
      if (subsetOf(texel) === OUTSIDE)
        store<i32>(ideal + 4 * texel, word(ideal, texel - (texel % width ? 1 : width)));
  }
}

/**
 * A product of matrices, as high and as wide as the block. The last vector of a row may reach into the next row, which
 * is written after it.
 */
function multiply(into: usize, a: usize, b: usize, inner: u32): void {
  const rowBytes: u32 = 4 * width;
  for (let row = a, end = a + 4 * inner * height; row < end; row += 4 * inner, into += rowBytes) {
    for (let column: u32 = 0; column < rowBytes; column += 16) {
      let sum = splat(1 << (FILTER_BITS - 1));
      for (let left = row, right = b + column; left < row + 4 * inner; left += 4, right += rowBytes)
        sum = add(sum, mul(splat(load<i32>(left)), loadVec(right)));
      storeVec(into + column, 0, shr(sum, FILTER_BITS));
    }
  }
}

/** Fits a grid to a plane's ideal weights by least squares, an axis at a time, and writes `FILTERED`. */
export function fitGrid(plane: u32, grid: AstcGrid, gives: u32): void {
  const across = tables().filters.x + (2 * (grid.size.x - 2) + gives) * width * width;
  const down = tables().filters.y + (2 * (grid.size.y - 2) + gives) * height * height;
  multiply(FILTERED_ACROSS, idealOf(plane), TABLE + 4 * across, width);
  multiply(FILTERED, TABLE + 4 * down, FILTERED_ACROSS, height);
}

/** 16 times the squared error of taking `FILTERED` for a plane's ideal weights. */
function filteredError(plane: u32): i32 {
  let sum = splat(0);
  for (let at: u32 = 0; at << 2 < texelCount; at++) {
    const weights = sub(loadVec(FILTERED, at), loadVec(idealOf(plane), at));
    const off = shr(add(mul(weights, loadVec(LENGTHS + plane * FIELD_BYTES, at)), splat(512)), 10);
    sum = add(sum, mul(off, off));
  }
  return sumOf(sum);
}

export function gridError(grid: AstcGrid): i32 {
  let error = 0;
  for (let plane: u32 = 0; plane < planeCount(); plane++) {
    fitGrid(plane, grid, TO_TEXELS);
    error += filteredError(plane);
  }
  return error;
}

/** Of rounding each texel's own weight to so many even levels. */
export function roundingError(levels: i32): i32 {
  const step = splat((1 << 20) / (levels - 1) + 1);
  let error = 0;
  for (let plane: u32 = 0; plane < planeCount(); plane++) {
    for (let at: u32 = 0; at << 2 < texelCount; at++) {
      const level = shr(add(mul(loadVec(idealOf(plane), at), splat(levels - 1)), splat(512)), 10);
      storeVec(FILTERED, at, shr(mul(level, step), 10));
    }
    error += filteredError(plane);
  }
  return error;
}
