// What a worker thread finds in some rows of two images.

import { FORMATS } from '../../core/formats.ts';
import type { Image, Size } from '../../core/texture.ts';
import { planesOf, settleNonFinite } from './planes.ts';
import type { Scale } from './scale.ts';
import { sumSsim, windowCount } from './ssim.ts';

export interface StripPair {
  /** The strip's own rows, and below them those that its last windows reach. */
  images: Image[];
  rows: number;
  window: Size;
  scale: Scale;
}

export interface ChannelSums {
  /** Of errors as shares of the channel's range. */
  squares: number;
  ssim: number;
  maxError: number;
}

export interface Sums {
  texels: number;
  windows: number;
  channels: ChannelSums[];
  /** Some texel of either image is not opaque. */
  translucent: boolean;
  nonFinite: number;
  /** Of normals, in degrees. */
  angleSum: number;
  maxAngle: number;
}

type Planes = Float64Array[];

function read({ images, rows, scale }: StripPair): {
  a: Planes;
  b: Planes;
  texels: number;
  nonFinite: number;
} {
  const [a, b] = images.map((image, side) => planesOf(image, scale, scale.readings[side]));
  const texels = rows * images[0].width;
  // The angle of a normal also reads a Z that only one side has.
  const count = Math.max(scale.peaks.length, scale.role === 'normal' ? 3 : 0);
  const counts = a.slice(0, count).map((plane, channel) => settleNonFinite(plane, b[channel], texels));
  return { a, b, texels, nonFinite: counts.reduce((sum, found) => sum + found) };
}

/** A vector of no length points along +Z, as in a mip chain. */
function normalAt(planes: Planes, at: number, top: number, { format }: Image): number[] {
  const [x, y, z] = [0, 1, 2].map((channel) => (2 * planes[channel][at]) / top - 1);
  if (FORMATS[format].channels === 2) return [x, y, Math.sqrt(Math.max(1 - x * x - y * y, 0))];
  return [x, y, x === 0 && y === 0 && z === 0 ? 1 : z];
}

function angleAt({ images, scale }: StripPair, a: Planes, b: Planes, at: number): number {
  const [ax, ay, az] = normalAt(a, at, scale.one!, images[0]);
  const [bx, by, bz] = normalAt(b, at, scale.one!, images[1]);
  const sine = Math.sqrt((ay * bz - az * by) ** 2 + (az * bx - ax * bz) ** 2 + (ax * by - ay * bx) ** 2);
  return (180 / Math.PI) * Math.atan2(sine, ax * bx + ay * by + az * bz);
}

function errorSums(
  a: Float64Array,
  b: Float64Array,
  texels: number,
  peak: number,
): Omit<ChannelSums, 'ssim'> {
  let [squares, maxError] = [0, 0];
  for (let at = 0; at < texels; at++) {
    const error = Math.abs(a[at] - b[at]);
    squares += error * error;
    if (error > maxError) maxError = error;
  }
  return { squares: squares / peak ** 2, maxError };
}

export function measure(strip: StripPair): Sums {
  const { images, window, scale } = strip;
  const { a, b, texels, nonFinite } = read(strip);
  const channels = scale.peaks.map((peak, channel) => ({
    ...errorSums(a[channel], b[channel], texels, peak),
    ssim: sumSsim(a[channel], b[channel], images[0], window, peak),
  }));
  let [angleSum, maxAngle] = [0, 0];
  for (let at = 0; scale.role === 'normal' && at < texels; at++) {
    const angle = angleAt(strip, a, b, at);
    angleSum += angle;
    maxAngle = Math.max(maxAngle, angle);
  }
  const opaque = scale.one ?? scale.peaks[0];
  const translucent = [a[3], b[3]].some((alphas) => alphas.some((alpha) => alpha !== opaque));
  return {
    texels,
    windows: windowCount(images[0], window),
    channels,
    translucent,
    nonFinite,
    angleSum,
    maxAngle,
  };
}

function largestErrorAt(a: Planes, b: Planes, channels: number, at: number): number {
  let error = 0;
  for (let channel = 0; channel < channels; channel++)
    error = Math.max(error, Math.abs(a[channel][at] - b[channel][at]));
  return error;
}

/** Each texel's largest error as RGB: black for none, then from dark red through yellow to white at `largest`. */
export function paint(strip: StripPair, largest: number): Uint8Array {
  const { role, peaks } = strip.scale;
  const { a, b, texels } = read(strip);
  const colors = new Uint8ClampedArray(3 * texels);
  for (let at = 0; at < texels; at++) {
    const error = role === 'normal' ? angleAt(strip, a, b, at) : largestErrorAt(a, b, peaks.length, at);
    if (error === 0) continue;
    // The least error is bright enough to see.
    const heat = 63 + (702 * error) / largest;
    for (let channel = 0; channel < 3; channel++) colors[3 * at + channel] = heat - 255 * channel;
  }
  return new Uint8Array(colors.buffer);
}
