// The figures of `stats`, straight from the texels. docs/numerics.md derives the margins.

import { FORMATS, isFloat } from '../../core/formats.ts';
import type { Survey } from '../../core/steps/figures.ts';
import { TILE } from '../../core/steps/stats.ts';
import type { Span } from '../bands.ts';
import { FLOAT_ERROR, FLUSH_ERROR } from '../expectation.ts';
import { binCounts, extremesOf, spreadOf, sumsOf, tileReader, type Tile } from '../stats/tile.ts';
import {
  weightedSums,
  type AreaSum,
  type LightSums,
  type Range,
  type WeightedSums,
} from '../stats/weighted.ts';
import type { Rows } from '../texels.ts';
import { near, type Expected, type ExpectedFigures } from './expected.ts';

/** `at` is [layer, y, x], so that the first of equal values has the least. */
interface Extreme {
  value: number;
  at: number[];
}

/** Of a channel's finite values. */
interface Moments {
  count: number;
  min: Extreme;
  max: Extreme;
  sum: number;
  /** Σ|x| */
  size: number;
  /** Their mean distance above the minimum, and the sum of their squared distances from the mean. */
  rise: number;
  squares: number;
}

interface Channel {
  nan: number;
  moments?: Moments;
  weighted?: WeightedSums;
  bins?: number[];
}

/** What the figures need to know of some texels. */
export interface Summary {
  texels: number;
  channels: Channel[];
  light?: LightSums;
}

/** What float64's own rounding may cost, here or in the job. */
const ROUNDING = 2 ** -40;

function momentsOf(tile: Tile, layer: number, channel: number): Pick<Channel, 'nan' | 'moments'> {
  const values = tile.values[channel];
  const { finite: count, nan, minAt, maxAt } = extremesOf(values);
  if (count === 0) return { nan };
  const [min, max] = [minAt, maxAt].map((index) => ({
    value: values[index],
    at: [layer, tile.top + Math.floor(index / tile.width), tile.left + (index % tile.width)],
  }));
  const [sum, size] = sumsOf(values);
  const [rise, squares] = spreadOf(values, min.value, count);
  return { nan, moments: { count, min, max, sum, size, rise, squares } };
}

function summaryOfTile({ weighted, binned }: Survey, tile: Tile, layer: number): Summary {
  const sums = weighted && weightedSums(weighted, tile);
  const channels = tile.values.map((values, c) => ({
    ...momentsOf(tile, layer, c),
    weighted: sums?.channels[c],
    bins: binned && binCounts(binned, values),
  }));
  return { texels: tile.values[0].length, channels, light: sums?.light };
}

/** `side` is −1 for a minimum and 1 for a maximum. */
function winner(a: Extreme, b: Extreme, side: number): Extreme {
  if (a.value !== b.value) return side * a.value > side * b.value ? a : b;
  const axis = a.at.findIndex((place, index) => place !== b.at[index]);
  return a.at[axis] < b.at[axis] ? a : b;
}

/** By the parallel axis theorem: each part adds its count times the squared distance of its mean from the whole's. */
function addMoments(a: Moments, b: Moments): Moments {
  const [count, min] = [a.count + b.count, winner(a.min, b.min, -1)];
  const [first, second] = [a, b].map((part) => part.min.value - min.value + part.rise);
  const rise = (a.count * first + b.count * second) / count;
  const squares = a.squares + b.squares + a.count * (first - rise) ** 2 + b.count * (second - rise) ** 2;
  return {
    count,
    min,
    max: winner(a.max, b.max, 1),
    sum: a.sum + b.sum,
    size: a.size + b.size,
    rise,
    squares,
  };
}

function pairwise<List extends number[]>(
  a: List,
  b: List,
  join = (x: number, y: number): number => x + y,
): List {
  return a.map((value, index) => join(value, b[index])) as List;
}

function addWeighted(a: WeightedSums, b: WeightedSums): WeightedSums {
  return { count: a.count + b.count, sum: a.sum + b.sum, size: a.size + b.size, weight: a.weight + b.weight };
}

function addLight(a: LightSums, b: LightSums): LightSums {
  return {
    count: a.count + b.count,
    area: a.area + b.area,
    min: pairwise(a.min, b.min, Math.min),
    max: pairwise(a.max, b.max, Math.max),
    luminance: pairwise(a.luminance, b.luminance),
    stops: pairwise(a.stops, b.stops),
  };
}

function either<Part>(
  a: Part | undefined,
  b: Part | undefined,
  add: (a: Part, b: Part) => Part,
): Part | undefined {
  return a && b ? add(a, b) : (a ?? b);
}

export function addSummaries(a: Summary, b: Summary): Summary {
  const channels = a.channels.map((own, c) => ({
    nan: own.nan + b.channels[c].nan,
    moments: either(own.moments, b.channels[c].moments, addMoments),
    weighted: either(own.weighted, b.channels[c].weighted, addWeighted),
    bins: either(own.bins, b.channels[c].bins, (x, y) => pairwise(x, y)),
  }));
  return { texels: a.texels + b.texels, channels, light: either(a.light, b.light, addLight) };
}

/** `span` counts rows of tiles. */
export function summarize(survey: Survey, layer: number, span: Span, input: Rows): Summary {
  const tileAt = tileReader(survey.range, input, TILE);
  const summaries: Summary[] = [];
  for (let row = span.top; row < span.bottom; row++) {
    for (let column = 0; column * TILE.width < input.width; column++)
      summaries.push(summaryOfTile(survey, tileAt(column, row), layer));
  }
  return summaries.reduce(addSummaries);
}

function lightFigures({ count, area, min, max, luminance, stops }: LightSums): ExpectedFigures {
  const extreme = ([low, exact, high]: Range): Expected =>
    near(exact, Math.max(high - exact, exact - low) + FLOAT_ERROR * Math.abs(exact));
  const meanOf = ([sum, size, error]: AreaSum): number[] => [
    sum / area,
    (2 ** -15 * size + error + 2 ** -108 * count) / area,
  ];
  const [mean, meanMargin] = meanOf(luminance);
  const [logarithm, stopsMargin] = meanOf(stops);
  const byStops = (value: number): Expected => near(value, value * (2 ** stopsMargin - 1 + ROUNDING));
  return {
    luminance: {
      min: extreme(min),
      mean: near(mean, meanMargin),
      max: extreme(max),
      logAverage: byStops(2 ** logarithm),
    },
    exposure: byStops(0.18 / 2 ** logarithm),
  };
}

function binnedFigures({ binned, coverage, histogram }: Survey, channels: Channel[]): ExpectedFigures {
  if (!binned) return {};
  const bins = channels.map((channel) => channel.bins!);
  const { edges } = binned;
  const [below, above] = [0, edges.length].map((field) => bins.map((counts) => counts[field]));
  return {
    alphaCoverage: coverage
      ? near(bins[3][edges.length + 1] / (channels[3].moments?.count ?? 0), ROUNDING)
      : undefined,
    histogram: histogram
      ? {
          edges: edges.map((edge) => near(edge, ROUNDING * Math.abs(edge))),
          counts: bins.map((counts) => counts.slice(1, edges.length)),
          below,
          above,
        }
      : undefined,
  };
}

/** The figures of one layer, or of a cube's six `faces`. */
export function statsFigures(
  survey: Survey,
  { texels, channels, light }: Summary,
  faces: boolean,
): ExpectedFigures {
  const { decodeSrgb, inputs } = survey.range;
  const sumError =
    ROUNDING +
    (isFloat(FORMATS[inputs[0].format]) || decodeSrgb ? 2 ** -18 : 0) +
    (decodeSrgb ? 2 ** -20 : 0);
  const each = (figure: (moments: Moments, channel: Channel) => Expected): Expected[] =>
    channels.map((channel) => (channel.moments ? figure(channel.moments, channel) : null));
  const extreme = ({ value }: Extreme): Expected => near(value, ROUNDING * Math.abs(value));
  const place = ({ at: [layer, y, x] }: Extreme): number[] => {
    const rows = inputs[0].height / (survey.slices ?? 1);
    if (survey.slices) return [x, y % rows, Math.floor(y / rows)];
    return faces ? [x, y, layer % 6] : [x, y];
  };
  const mean = ({ sum, size, count }: Moments): Expected => near(sum / count, (sumError * size) / count);
  const variance = ({ squares, count, min, max }: Moments): Expected => {
    const off =
      2 ** -16 * (max.value - min.value) + (decodeSrgb && max.value > min.value ? 2 ** -17 * max.value : 0);
    return near(squares / count, off * (2 * Math.sqrt(squares / count) + off));
  };
  const weightedMean = ({ sum, size, weight, count }: WeightedSums): Expected =>
    near(sum / weight, (2 ** -15 * size + 2 ** 18 * FLUSH_ERROR * count) / weight);
  const nonFinite = channels.map(({ moments }) => texels - (moments?.count ?? 0));
  return {
    texels,
    min: each(({ min }) => extreme(min)),
    max: each(({ max }) => extreme(max)),
    sum: each(({ sum, size }) => near(sum, sumError * size)),
    mean: each(mean),
    variance: each(variance),
    weightedMean: each((moments, { weighted }) => (survey.uneven ? weightedMean(weighted!) : mean(moments))),
    minAt: each(({ min }) => place(min)),
    maxAt: each(({ max }) => place(max)),
    nonFinite,
    nan: channels.map(({ nan }) => nan),
    infinite: channels.map(({ nan }, c) => nonFinite[c] - nan),
    ...(survey.luminance && lightFigures(light!)),
    ...binnedFigures(survey, channels),
  };
}
