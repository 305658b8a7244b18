// The plainest ASTC encoding of a block: one partition, one plane of weights, and RGBA endpoints that are stored directly.
// UASTC holds the same in its mode 14. Nothing is searched.

import type { Format } from '../../../core/formats.ts';
import { diagonalOf, type Baseline } from '../baseline.ts';
import type { Texel } from '../block.ts';
import type { Grid } from './block-mode.ts';
import type { Endpoints } from './endpoints.ts';
import { infilled, infillOf } from './footprint.ts';
import { endpointRange } from './integer-sequence.ts';
import { decodeModes, interpolated } from './interpolation.ts';
import { ENDPOINT_VALUES, WEIGHTS } from './ranges.ts';

export interface PlainBlock {
  /** The darker is first, so that they are not blue-contracted. */
  endpoints: Endpoints;
  grid: Grid;
  /** Of the grid, from 0 to 64. */
  weights: number[];
}

/** What one partition leaves for its endpoints and weights. */
const FREE_BITS = 111;

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

function nearest(target: number, values: number[]): number {
  return values.reduce((best, value) => (Math.abs(value - target) < Math.abs(best - target) ? value : best));
}

function darkerFirst([first, second]: Endpoints): Endpoints {
  return sum(first.slice(0, 3)) <= sum(second.slice(0, 3)) ? [first, second] : [second, first];
}

/** Where a colour lies along the line between the endpoints, from 0 to 64. */
function projected(color: number[], [first, second]: Endpoints): number {
  let [along, length] = [0, 0];
  for (let c = 0; c < 4; c++) {
    along += (color[c] - first[c]) * (second[c] - first[c]);
    length += (second[c] - first[c]) ** 2;
  }
  return length && (64 * along) / length;
}

/** Corners of the bounding box in 8 bits, and a 4×4 grid of 2-bit weights. Each is the mean of its texels' places. */
function lineBlock(format: Format, texels: Texel[]): PlainBlock {
  const endpoints = darkerFirst(diagonalOf(texels.map(({ given }) => given)));
  const grid: Grid = [4, 4];
  const infill = infillOf(format, grid);
  const points = Array.from({ length: 16 }, () => ({ total: 0, shares: 0 }));
  for (const { index, given } of texels) {
    const weight = projected(given, endpoints);
    for (const { point, sixteenths } of infill[index]) {
      points[point].total += sixteenths * weight;
      points[point].shares += sixteenths;
    }
  }
  const weights = points.map(({ total, shares }) => nearest(shares && total / shares, WEIGHTS[4]));
  return { endpoints, grid, weights };
}

/** Each texel has a weight of its own, which picks the mean of the texels on its side of the alpha test. */
function cutOutBlock(format: Format, texels: Texel[], threshold: number): PlainBlock {
  const count = format.blockWidth * format.blockHeight;
  // Weights must fill 24 bits, so the smallest blocks have 2 bits for each.
  const values = ENDPOINT_VALUES[endpointRange(8, FREE_BITS - (count < 24 ? 2 * count : count))!.levels];
  const passes = (alpha: number): boolean => alpha >= threshold;
  const meanOf = (side: boolean): number[] => {
    const colors = texels.map(({ given }) => given).filter((color) => passes(color[3]) === side);
    const alphas = values.filter((alpha) => passes(alpha) === side);
    return colors[0].map((_, c) =>
      nearest(sum(colors.map((color) => color[c])) / colors.length, c < 3 ? values : alphas),
    );
  };
  const endpoints = darkerFirst([meanOf(false), meanOf(true)]);
  const weights = Array.from({ length: count }, () => 0);
  for (const { index, given } of texels)
    if (passes(given[3]) === passes(endpoints[1][3])) weights[index] = 64;
  return { endpoints, grid: [format.blockWidth, format.blockHeight], weights };
}

/** No texel changes sides of the alpha code `threshold`. A line between corners moves none if all are on one side. */
export function plainBlock(format: Format, texels: Texel[], threshold = 0): PlainBlock {
  const passing = texels.filter(({ given }) => given[3] >= threshold).length;
  return passing > 0 && passing < texels.length
    ? cutOutBlock(format, texels, threshold)
    : lineBlock(format, texels);
}

export function astcBaselineOf(format: Format, texels: Texel[], threshold?: number): Baseline {
  const { endpoints, grid, weights } = plainBlock(format, texels, threshold);
  const [modes, infill] = [decodeModes(format), infillOf(format, grid)];
  let error = 0;
  for (const { index, given } of texels) {
    const weight = infilled(infill[index], weights);
    for (let c = 0; c < 4; c++)
      error += (interpolated(modes[c], endpoints[0][c], endpoints[1][c], weight) - given[c]) ** 2;
  }
  // Endpoints have no fixed spacing. This is BC7's for 4×4, and grows as the bits a texel shrink.
  const spacing = (format.blockWidth * format.blockHeight) / 8;
  return { error, rounding: 4 * texels.length * (spacing / 2) ** 2 };
}
