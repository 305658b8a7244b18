// Directions, solid angles, and means by solid angle.

import type { Image } from '../../core/texture.ts';
import { FLOAT_ERROR, FLUSH_ERROR, type Exact } from '../expectation.ts';

export type Vector = [x: number, y: number, z: number];

/** A colour, the solid angle that it covers, and how far a kernel's figure for that may be off. */
export interface Piece {
  color: ArrayLike<number>;
  weight: number;
  doubt: number;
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

export function floatsOf({ data }: Image): Float32Array {
  return new Float32Array(data.buffer, data.byteOffset, data.length / 4);
}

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
  const along = (axis: number): number => s * right[axis] + t * down[axis] + out[axis];
  return unit([along(0), along(1), along(2)]);
}

/** Of the centre of a texel of a cube's tall image. */
export function texelDirection(x: number, y: number, side: number): Vector {
  return faceDirection(Math.floor(y / side), across(x + 0.5, side), across((y % side) + 0.5, side));
}

function angleFromCentre(s: number, t: number): number {
  return Math.atan2(s * t, Math.sqrt(1 + s * s + t * t));
}

/** Of a rectangle on a face. */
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

/** Of a convex polygon of unit vectors, as a fan of triangles (Van Oosterom and Strackee). */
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

/** A wrong weight moves the mean by that error times its colour's distance from the mean. */
export function meanOf(pieces: Piece[]): Required<Pick<Exact, 'value' | 'margin'>> {
  const total = pieces.reduce((sum, { weight }) => sum + weight, 0);
  const least = pieces.reduce((sum, { doubt }) => sum - doubt, total);
  const value = [0, 1, 2].map((c) => pieces.reduce((sum, p) => sum + p.weight * p.color[c], 0) / total);
  const margin = value.map((mean, c) => {
    const moved = pieces.reduce((sum, p) => sum + p.doubt * Math.abs(p.color[c] - mean), 0);
    const flushed = 2 * pieces.length * FLUSH_ERROR;
    return (moved + flushed) / least + (2 * pieces.length + 4) * FLOAT_ERROR * mean + FLUSH_ERROR;
  });
  return { value: [...value, 1], margin: [...margin, 0] };
}
