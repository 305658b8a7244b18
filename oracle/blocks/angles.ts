// The angle between a normal and what it decodes to.

import { FLOAT_ERROR } from '../expectation.ts';
import type { Texel } from './block.ts';
import type { Scale } from './rgtc.ts';

const DEGREES = 180 / Math.PI;
/** WGSL allows `atan2` 4096 units in the last place. */
const RELATIVE_MARGIN = 4096 * FLOAT_ERROR;
/** In degrees, for the roundings of the components and their products. */
const LEAST_MARGIN = 0.001;
/** How far 1 − x² − y² may be from its value in float32. Near 0, its root magnifies that. */
const SQUARE_MARGIN = 8 * FLOAT_ERROR;

function root(square: number): number {
  return Math.sqrt(Math.max(square, 0));
}

/** The normal, and how far in radians float32 may turn it by deriving z. */
function normalOf(codes: number[], channels: number[], { signed, one }: Scale): [number[], number] {
  const [x, y, z] = channels.map((c) => (signed ? codes[c] / one : (2 * codes[c]) / one - 1));
  if (channels.length === 3) return [[x, y, z], 0];
  const square = 1 - x * x - y * y;
  return [[x, y, root(square)], root(square + SQUARE_MARGIN) - root(square - SQUARE_MARGIN)];
}

/** In degrees: the angle, and how far from it a kernel's float32 may be. */
export function angleOf({ given, decoded }: Texel, channels: number[], scale: Scale): [number, number] {
  const [[ax, ay, az], first] = normalOf(given, channels, scale);
  const [[bx, by, bz], second] = normalOf(decoded, channels, scale);
  const cross = Math.hypot(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx);
  const angle = DEGREES * Math.atan2(cross, ax * bx + ay * by + az * bz);
  return [angle, LEAST_MARGIN + RELATIVE_MARGIN * angle + DEGREES * (first + second)];
}
