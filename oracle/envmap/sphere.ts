// Directions, solid angles, and means by solid angle.

import type { Orientation } from '../../core/steps/envmap.ts';
import { FLOAT_ERROR, FLUSH_ERROR, type Answer } from '../expectation.ts';
import { clamp } from '../rounding.ts';

export type Vector = [x: number, y: number, z: number];

/** Colours, each with the solid angle that it covers and how far a kernel's figure for that may be off. */
export interface Pieces {
  count: number;
  colors: number[];
  weights: number[];
  doubts: number[];
}

/** The relative error of a kernel's solid angle: some 40 operations without cancellation, at up to 2½ ULP. */
export const SOLID_ANGLE_ERROR = 64 * FLOAT_ERROR;

/** The error of each component of a kernel's unit vector. */
export const DIRECTION_ERROR = 8 * FLOAT_ERROR;

/** Each face's right, down and outward axes, from Vulkan's table of cube map face selection. */
// prettier-ignore
export const FACES: [Vector, Vector, Vector][] = [
  [[0, 0, -1], [0, -1, 0], [1, 0, 0]],
  [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
  [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
  [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
  [[1, 0, 0], [0, -1, 0], [0, 0, 1]],
  [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
];

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function unit(vector: Vector): Vector {
  const length = Math.sqrt(dot(vector, vector));
  return [vector[0] / length, vector[1] / length, vector[2] / length];
}

/** From texels along a side to the range −1 to 1. */
export function across(position: number, side: number): number {
  return (2 * position) / side - 1;
}

export function faceDirection(face: number, s: number, t: number): Vector {
  const [right, down, out] = FACES[face];
  const length = Math.sqrt(1 + s * s + t * t);
  const along = (axis: number): number => (s * right[axis] + t * down[axis] + out[axis]) / length;
  return [along(0), along(1), along(2)];
}

/** The direction through a texel's centre, in an image that stacks a cube's six faces. */
export function texelDirection(x: number, y: number, side: number): Vector {
  return faceDirection(Math.floor(y / side), across(x + 0.5, side), across((y % side) + 0.5, side));
}

function angleFromCentre(s: number, t: number): number {
  return Math.atan2(s * t, Math.sqrt(1 + s * s + t * t));
}

/** The solid angle of a rectangle on a face. */
export function rectangleAngle(left: number, right: number, top: number, bottom: number): number {
  return (
    angleFromCentre(right, bottom) -
    angleFromCentre(left, bottom) -
    angleFromCentre(right, top) +
    angleFromCentre(left, top)
  );
}

export function texelAngle(x: number, y: number, side: number): number {
  const row = y % side;
  return rectangleAngle(across(x, side), across(x + 1, side), across(row, side), across(row + 1, side));
}

/** The solid angle of a convex polygon of unit vectors, as a fan of triangles (Van Oosterom and Strackee). */
export function polygonAngle(corners: Vector[]): number {
  const [a] = corners;
  let sum = 0;
  for (let at = 2; at < corners.length; at++) {
    const [b, c] = [corners[at - 1], corners[at]];
    const normal: Vector = [b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]];
    sum += 2 * Math.atan2(dot(a, normal), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return Math.abs(sum);
}

export function oriented([x, y, z]: Vector, { mirror, turn }: Orientation): Vector {
  const [sin, cos] = [Math.sin((turn * Math.PI) / 180), Math.cos((turn * Math.PI) / 180)];
  const side = mirror ? -x : x;
  return [side * cos + z * sin, y, z * cos - side * sin];
}

export function noPieces(): Pieces {
  return { count: 0, colors: [], weights: [], doubts: [] };
}

/** Its colour starts at `floats[at]`, and is held between 0 and `brightest`. */
export function addPiece(
  pieces: Pieces,
  floats: Float32Array,
  at: number,
  weight: number,
  doubt: number,
  brightest = Infinity,
): void {
  for (let c = 0; c < 3; c++) pieces.colors[3 * pieces.count + c] = clamp(floats[at + c], 0, brightest);
  pieces.weights[pieces.count] = weight;
  pieces.doubts[pieces.count++] = doubt;
}

/** A wrong weight moves the mean by that error times its colour's distance from the mean. */
export function meanOf({ count, colors, weights, doubts }: Pieces, answer: Answer): Answer {
  let [total, doubt] = [0, 0];
  for (let i = 0; i < count; i++) {
    total += weights[i];
    doubt += doubts[i];
  }
  for (let c = 0; c < 3; c++) {
    let [sum, moved] = [0, 0];
    for (let i = 0; i < count; i++) sum += weights[i] * colors[3 * i + c];
    const mean = sum / total;
    for (let i = 0; i < count; i++) moved += doubts[i] * Math.abs(colors[3 * i + c] - mean);
    const flushed = 2 * count * FLUSH_ERROR;
    answer.value[c] = mean;
    answer.margin[c] =
      (moved + flushed) / (total - doubt) + (2 * count + 4) * FLOAT_ERROR * mean + FLUSH_ERROR;
  }
  answer.value[3] = 1;
  return answer;
}
