// The plainest encoding of a BCn, ETC2 or EAC block, which any sound encoder matches. Its endpoints are opposite corners of the texels'
// bounding box, in a mode with one subset, and each texel takes the nearest entry of the palette. Nothing is searched.

import { FORMATS, type Format } from '../../core/formats.ts';
import { halfCode, unquantized } from './bc6h.ts';
import { widened } from './bits.ts';
import { encodesAlpha, isCutOut, type Encoding, type Texel } from './block.ts';
import { interpolate, WEIGHTS } from './bptc.ts';
import { holdsNegatives, scaleOf } from './decode.ts';
import { eacPalette, INTENSITIES, moved } from './etc2.ts';
import { channelPalette, endpointRange, type Scale } from './rgtc.ts';
import { colorPalette } from './s3tc.ts';

/** Channels that share their endpoints and indices. */
interface Line {
  channels: number[];
  /** For each of them, the distance between neighbouring endpoints in codes. */
  spacing: number[];
  /** What the indices decode to, once these endpoints are rounded to the mode's. */
  palette(first: number[], second: number[]): number[][];
  /** No texel may change sides of this code. */
  threshold?: number;
}

export interface Baseline {
  /** The sum of squared errors. BC1's alpha does not count. */
  error: number;
  /** What that sum would be if every code were half an endpoint's spacing off. */
  rounding: number;
}

const RGB = [0, 1, 2];

function roundedTo(bits: number, code: number): number {
  return widened(Math.round((code * (2 ** bits - 1)) / 255), bits);
}

function s3tcLine(steps: 2 | 3): Line {
  const endpoint = ([r, g, b]: number[]): number[] => [roundedTo(5, r), roundedTo(6, g), roundedTo(5, b)];
  return {
    channels: RGB,
    spacing: [8, 4, 8],
    palette: (a, b) => colorPalette(endpoint(a), endpoint(b), steps),
  };
}

function rgtcLine(channel: number, scale: Scale): Line {
  const spacing = scale.one / endpointRange(scale)[1];
  const palette = ([low]: number[], [high]: number[]): number[][] =>
    channelPalette(Math.round(high / spacing), Math.round(low / spacing), scale).map((code) => [code]);
  return { channels: [channel], spacing: [spacing], palette };
}

/** Mode 5, whose alpha has exact endpoints and its own indices. */
function bc7Line(channels: number[], bits: number): Line {
  const palette = (a: number[], b: number[]): number[][] =>
    WEIGHTS[2].map((weight) =>
      a.map((_, c) => interpolate(roundedTo(bits, a[c]), roundedTo(bits, b[c]), weight)),
    );
  return { channels, spacing: channels.map(() => 2 ** (8 - bits)), palette };
}

/** The mode with two whole endpoints of 10 bits. */
function bc6hLine(signed: boolean): Line {
  const spacing = signed ? 62 : 31;
  const endpoint = (rgb: number[]): number[] =>
    rgb.map((code) => unquantized(Math.trunc(code / spacing), 10, signed));
  function palette(first: number[], second: number[]): number[][] {
    const [a, b] = [endpoint(first), endpoint(second)];
    return WEIGHTS[4].map((weight) => RGB.map((c) => halfCode(interpolate(a[c], b[c], weight), signed)));
  }
  return { channels: RGB, spacing: RGB.map(() => spacing), palette };
}

/** One colour for the whole block, in the middle of the box, with the first table that reaches its ends. */
const ETC2_LINE: Line = {
  channels: RGB,
  spacing: [17, 17, 17],
  palette(a, b) {
    const reach = RGB.reduce((sum, c) => sum + Math.abs(a[c] - b[c]), 0) / 6;
    const [small, large] = INTENSITIES.find(([, most]) => most >= reach)!;
    const middle = RGB.map((c) => roundedTo(5, (a[c] + b[c]) / 2));
    return [-large, -small, small, large].map((amount) => moved(middle, amount));
  },
};

/** The first table, whose modifiers span 29, with the least multiplier that reaches both ends. */
function eacLine(channel: number, { one }: Scale): Line {
  const spacing = one / 255;
  function palette([low]: number[], [high]: number[]): number[][] {
    const multiplier = Math.floor((high - low) / spacing / 29) + 1;
    const base = Math.min(Math.floor(((low + high) / spacing + multiplier) / 2), 255);
    return eacPalette(base, multiplier, 0, channel === 3).map((code) => [code]);
  }
  return { channels: [channel], spacing: [spacing], palette };
}

function linesOf({ format, alphaThreshold: threshold }: Encoding, scale: Scale, hasCutOut: boolean): Line[] {
  switch (FORMATS[format].codec) {
    case 'bc1':
      return [s3tcLine(hasCutOut ? 2 : 3)];
    case 'bc3':
      return [s3tcLine(3), { ...rgtcLine(3, scale), threshold }];
    case 'bc4':
      return [rgtcLine(0, scale)];
    case 'bc5':
      return [rgtcLine(0, scale), rgtcLine(1, scale)];
    case 'bc6h':
      return [bc6hLine(holdsNegatives(FORMATS[format]))];
    case 'etc2':
      return encodesAlpha(format) ? [ETC2_LINE, { ...eacLine(3, scale), threshold }] : [ETC2_LINE];
    case 'eac':
      return [0, 1].slice(0, FORMATS[format].channels).map((channel) => eacLine(channel, scale));
    default:
      return [bc7Line(RGB, 7), { ...bc7Line([3], 8), threshold }];
  }
}

/** Of the box's diagonals, the one along which each channel rises or falls as it does with the widest. */
export function diagonalOf(points: number[][]): [number[], number[]] {
  const columns = points[0].map((_, c) => points.map((point) => point[c]));
  const ends = columns.map((column) => [Math.min(...column), Math.max(...column)]);
  const extents = ends.map(([low, high]) => high - low);
  const widest = columns[extents.indexOf(Math.max(...extents))];
  const mean = widest.reduce((a, b) => a + b) / widest.length;
  for (const [c, column] of columns.entries())
    if (column.reduce((sum, code, at) => sum + code * (widest[at] - mean), 0) < 0) ends[c].reverse();
  return [ends.map(([first]) => first), ends.map(([, second]) => second)];
}

function errorOf(line: Line, texels: Texel[]): number {
  const { channels, threshold = -Infinity } = line;
  const points = texels.map(({ given }) => channels.map((c) => given[c]));
  const palette = line.palette(...diagonalOf(points));
  let sum = 0;
  for (const point of points) {
    let least = Infinity;
    for (const entry of palette) {
      if (entry[0] < threshold !== point[0] < threshold) continue;
      let distance = 0;
      for (let c = 0; c < point.length; c++) distance += (entry[c] - point[c]) ** 2;
      least = Math.min(least, distance);
    }
    sum += least;
  }
  return sum;
}

/** `input` is the format of the texels. */
export function baselineOf(step: Encoding, input: Format, texels: Texel[]): Baseline {
  const colored = texels.filter((texel) => !isCutOut(step, texel));
  const baseline = { error: 0, rounding: 0 };
  if (colored.length === 0) return baseline;
  for (const line of linesOf(step, scaleOf(input), colored.length < texels.length)) {
    baseline.error += errorOf(line, colored);
    for (const spacing of line.spacing) baseline.rounding += colored.length * (spacing / 2) ** 2;
  }
  return baseline;
}
