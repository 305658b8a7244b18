// Which source texels an output texel takes along one axis, and with what whole-number weights.

import type { Filter, ResampleStep, WideFilter, Wrap } from '../core/steps/resample.ts';
import { clamp } from './rounding.ts';

export interface Tap {
  index: number;
  weight: number;
}

/** Output texel `x` covers [x, x + 1) · from / to. Lengths are multiplied by `to` to keep them whole. */
function area(x: number, from: number, to: number): Tap[] {
  const taps: Tap[] = [];
  for (let index = Math.floor((x * from) / to); index * to < (x + 1) * from; index++) {
    taps.push({ index, weight: Math.min((index + 1) * to, (x + 1) * from) - Math.max(index * to, x * from) });
  }
  return taps;
}

/** A linear sample at the output texel's centre. Lengths are multiplied by 2 · `to`. */
function bilinear(x: number, from: number, to: number): Tap[] {
  const centre = (2 * x + 1) * from;
  const nearest = Math.floor(centre / (2 * to));
  return [nearest - 1, nearest, nearest + 1].map((index) => ({
    index,
    weight: Math.max(0, 2 * to - Math.abs((2 * index + 1) * to - centre)),
  }));
}

function sinc(t: number): number {
  return t === 0 ? 1 : Math.sin(Math.PI * t) / (Math.PI * t);
}

/** The Bessel function I₀, as the mean of exp(x cos θ) over a turn. The midpoint rule converges at once. */
function bessel(x: number): number {
  let sum = 0;
  for (let i = 0; i < 16; i++) sum += Math.exp(x * Math.cos(((i + 0.5) * Math.PI) / 16));
  return sum / 16;
}

/** Mitchell and Netravali's cubic with B = C = 1/3. */
function mitchell(t: number): number {
  const [b, c] = [1 / 3, 1 / 3];
  if (t < 1) return ((12 - 9 * b - 6 * c) * t ** 3 + (12 * b + 6 * c - 18) * t ** 2 + 6 - 2 * b) / 6;
  return ((-b - 6 * c) * t ** 3 + (6 * b + 30 * c) * t ** 2 - (12 * b + 48 * c) * t + 8 * b + 24 * c) / 6;
}

const CURVES: Record<WideFilter, { radius: number; at: (distance: number) => number }> = {
  triangle: { radius: 1, at: (t) => 1 - t },
  mitchell: { radius: 2, at: mitchell },
  lanczos3: { radius: 3, at: (t) => sinc(t) * sinc(t / 3) },
  kaiser: { radius: 3, at: (t) => (sinc(t) * bessel(4 * Math.sqrt(1 - (t / 3) ** 2))) / bessel(4) },
};

/** The curve at each texel centre. Its running total is rounded, so that the weights add up to 2¹⁴. */
function wide(filter: WideFilter, x: number, from: number, to: number): Tap[] {
  const { radius, at } = CURVES[filter];
  const stretch = Math.max(1, from / to);
  const centre = ((x + 0.5) * from) / to;
  const taps: Tap[] = [];
  for (let index = Math.floor(centre - radius * stretch); index < centre + radius * stretch; index++) {
    const distance = Math.abs(index + 0.5 - centre) / stretch;
    if (distance < radius) taps.push({ index, weight: at(distance) });
  }
  const total = taps.reduce((sum, tap) => sum + tap.weight, 0);
  // The nudge settles exact ties upward, however the sums were rounded.
  const quantized = (sum: number): number => Math.round((sum / total) * 2 ** 14 + 2 ** -20);
  let before = 0;
  return taps.map(({ index, weight }) => {
    const share = quantized(before + weight) - quantized(before);
    before += weight;
    return { index, weight: share };
  });
}

export function wrapped(index: number, size: number, wrap: Wrap): number {
  if (wrap === 'clamp') return clamp(index, 0, size - 1);
  const tile = Math.floor(index / size);
  const inside = index - tile * size;
  return wrap === 'mirror' && tile % 2 !== 0 ? size - 1 - inside : inside;
}

function unwrapped(filter: Filter, x: number, from: number, to: number): Tap[] {
  if (from === to) return [{ index: x, weight: 1 }];
  if (filter === 'area') return area(x, from, to);
  if (filter === 'bilinear') return bilinear(x, from, to);
  if (filter === 'spd') return [2 * x, 2 * x + 1].map((index) => ({ index, weight: 1 }));
  return wide(filter, x, from, to);
}

/** The taps of output texel `x` of `to`, over `from` source texels. */
function footprint(filter: Filter, wrap: Wrap, from: number, to: number, x: number): Tap[] {
  return unwrapped(filter, x, from, to)
    .filter(({ weight }) => weight !== 0)
    .map(({ index, weight }) => ({ index: wrapped(index, from, wrap), weight }));
}

function footprints(filter: Filter, wrap: Wrap, from: number, to: number): Tap[][] {
  return Array.from({ length: to }, (_, x) => footprint(filter, wrap, from, to, x));
}

/** The taps of row `y` across the slices of a volume, and down each slice. An image is one slice. */
function sliceAndRowTaps(
  { filter, wrap, height, slices, inputs: [input] }: ResampleStep,
  y: number,
): Tap[][] {
  const { from, to } = slices ?? { from: 1, to: 1 };
  return [
    footprint(filter, 'clamp', from, to, Math.floor(y / (height / to))),
    footprint(filter, wrap[1], input.height / from, height / to, y % (height / to)),
  ];
}

/** The input's slices lie one below the other. */
function stacked({ slices, inputs: [input] }: ResampleStep, [across, down]: Tap[][]): Tap[] {
  if (!slices) return down;
  const height = input.height / slices.from;
  return across.flatMap((slice) =>
    down.map((row) => ({ index: slice.index * height + row.index, weight: slice.weight * row.weight })),
  );
}

export function rowFootprint(step: ResampleStep, y: number): Tap[] {
  return stacked(step, sliceAndRowTaps(step, y));
}

export interface Footprints {
  columns: Tap[][];
  rows: Tap[][];
  /** No axis has more than two taps, and those weigh the same. */
  twoByTwo: boolean;
}

/** Every band of a step asks for the same. */
let latest: { key: string; footprints: Footprints } | undefined;

export function footprintsOf(step: ResampleStep): Footprints {
  const {
    filter,
    wrap,
    width,
    height,
    slices,
    inputs: [input],
  } = step;
  const key = JSON.stringify([filter, wrap, width, height, slices, input.width, input.height]);
  if (latest?.key === key) return latest.footprints;
  const columns = footprints(filter, wrap[0], input.width, width);
  const axes = Array.from({ length: height }, (_, y) => sliceAndRowTaps(step, y));
  const twoByTwo = [columns, ...axes]
    .flat()
    .every((taps) => taps.length <= 2 && taps[0].weight === taps.at(-1)?.weight);
  latest = { key, footprints: { columns, rows: axes.map((taps) => stacked(step, taps)), twoByTwo } };
  return latest.footprints;
}

/** The texels under one output texel, each as four numbers, and their weights. */
export interface Samples {
  count: number;
  weights: Float64Array;
  values: Float64Array;
}

export function roomForSamples(most: number): Samples {
  return { count: 0, weights: new Float64Array(most), values: new Float64Array(4 * most) };
}
