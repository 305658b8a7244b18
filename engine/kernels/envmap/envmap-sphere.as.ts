// Directions, solid angles and means on a sphere.

import { addTo, clamp, mulAdd } from '../shared/float-lanes.as';
import {
  div,
  Floats,
  greater,
  lesser,
  loadFloats,
  mul,
  splat,
  storeFloats,
  VECTOR_BYTES,
} from '../shared/float-vector.as';

@unmanaged
export class Direction {
  x: f32;
  y: f32;
  z: f32;
}

/** A point in each lane. */
@unmanaged
export class Points {
  x: Floats;
  y: Floats;
  z: Floats;
}

export const RIGHT: u32 = 0;
export const DOWN: u32 = 1;
export const OUT: u32 = 2;

// prettier-ignore
const FACE_AXES = memory.data<f32>([
  0, 0, -1,   0, -1, 0,   1, 0, 0,
  0, 0, 1,    0, -1, 0,   -1, 0, 0,
  1, 0, 0,    0, 0, 1,    0, 1, 0,
  1, 0, 0,    0, 0, -1,   0, -1, 0,
  1, 0, 0,    0, -1, 0,   0, 0, 1,
  -1, 0, 0,   0, -1, 0,   0, 0, -1,
]);

export function faceAxis(face: u32, axis: u32): Direction {
  return changetype<Direction>(FACE_AXES + 12 * (3 * face + axis));
}

export function dot(a: Direction, x: Floats, y: Floats, z: Floats): Floats {
  return mulAdd(splat(a.x), x, mulAdd(splat(a.y), y, mul(splat(a.z), z)));
}

/** From a face's right, down and outward parts to x, y and z. It only moves and negates them. */
export function fromFace(face: u32, s: Floats, t: Floats, u: Floats, into: Points): void {
  const right = faceAxis(face, RIGHT);
  const down = faceAxis(face, DOWN);
  const out = faceAxis(face, OUT);
  into.x = mulAdd(splat(right.x), s, mulAdd(splat(down.x), t, mul(splat(out.x), u)));
  into.y = mulAdd(splat(right.y), s, mulAdd(splat(down.y), t, mul(splat(out.y), u)));
  into.z = mulAdd(splat(right.z), s, mulAdd(splat(down.z), t, mul(splat(out.z), u)));
}

/** From texels to the range −1 to 1. The numerator is exact, so the error is relative. */
export function across(position: f32, side: u32): f32 {
  return (2 * position - <f32>side) / <f32>side;
}

/** The longest side for which `smallAngle` holds. A texel of a cube of 32 has it. */
const SMALL_SIDE: f32 = 1.0 / 16;

/**
 * The solid angle of a small rectangle about (s, t) on a face, where `nearness` is 1 over that point's distance: the
 * density there, and its second derivatives. The terms that are left out are under 2⁻¹⁹ of it.
 */
export function smallAngle(s: f32, t: f32, width: f32, height: f32, nearness: f32): f32 {
  const squared = nearness * nearness;
  const bend = width * width * (5 * s * s * squared - 1) + height * height * (5 * t * t * squared - 1);
  return width * height * squared * nearness * (1 + 0.125 * squared * bend);
}

export function nearnessOf(s: f32, t: f32): f32 {
  return 1 / sqrt<f32>(1 + s * s + t * t);
}

function angleFromCentre(s: f64, t: f64): f64 {
  return Math.asin((s * t) / sqrt((1 + s * s) * (1 + t * t)));
}

/** Of any rectangle on a face. */
export function solidAngle(left: f32, top: f32, width: f32, height: f32): f32 {
  if (width <= SMALL_SIDE && height <= SMALL_SIDE) {
    const s = left + 0.5 * width;
    const t = top + 0.5 * height;
    return inline.always(smallAngle(s, t, width, height, nearnessOf(s, t)));
  }
  const right = <f64>left + width;
  const bottom = <f64>top + height;
  const upper = angleFromCentre(right, top) - angleFromCentre(left, top);
  return <f32>(angleFromCentre(right, bottom) - angleFromCentre(left, bottom) - upper);
}

// The mean that is being made: the sum, the least and the greatest of its colours, and their weight.
const SUM = memory.data(16, 16);
const LOW = memory.data(16, 16);
const HIGH = memory.data(16, 16);
let weights: f32 = 0;

export function startMean(): void {
  weights = 0;
  for (let at: u32 = 0; at < 12; at += VECTOR_BYTES) {
    storeFloats(SUM + at, splat(0));
    storeFloats(LOW + at, splat(f32.MAX_VALUE));
    storeFloats(HIGH + at, splat(0));
  }
}

/** `color` is the address of three floats. */
export function addLight(color: usize, weight: f32): void {
  weights += weight;
  for (let at: u32 = 0; at < 12; at += VECTOR_BYTES) {
    const light = loadFloats(color + at);
    addTo(SUM + at, mul(light, splat(weight)));
    storeFloats(LOW + at, lesser(loadFloats(LOW + at), light));
    storeFloats(HIGH + at, greater(loadFloats(HIGH + at), light));
  }
}

/** Holding the mean to its terms' range keeps a constant sky constant. */
export function storeMean(texel: usize, withAlpha: bool): void {
  for (let at: u32 = 0; at < 12; at += VECTOR_BYTES) {
    const mean = div(loadFloats(SUM + at), splat(weights));
    storeFloats(SUM + at, clamp(mean, loadFloats(LOW + at), loadFloats(HIGH + at)));
  }
  store<u64>(texel, load<u64>(SUM));
  store<u32>(texel, load<u32>(SUM, 8), 8);
  if (withAlpha) store<f32>(texel, 1, 12);
}
