import { DARKEST, SHRINK, type Projection, type StatsStep, type Weighting } from '../../core/steps/stats.ts';
import type { Size } from '../../core/texture.ts';
import { FLOAT_ERROR, FLUSH_ERROR } from '../expectation.ts';
import {
  DECODE_ERROR,
  greatest,
  least,
  sumOf,
  TREE_ERROR,
  type Figure,
  type Sample,
} from './record.ts';

/** A row's weight is rounded once. A cube texel's is a product of three square roots, a quotient and a series. */
const AREA_ERRORS = { flat: 0, equirect: FLOAT_ERROR, cube: 48 * FLOAT_ERROR };

/** The solid angle between the centre of a cube's face and the point (u, v) on it. */
function cornerAngle(u: number, v: number): number {
  return Math.atan((u * v) / Math.sqrt(1 + u * u + v * v));
}

function areaOf(projection: Projection, { width, height }: Size, { x, y }: Sample): number {
  if (projection === 'flat') return 1;
  if (projection === 'equirect') {
    const step = Math.PI / height;
    return (Math.cos(y * step) - Math.cos((y + 1) * step)) / (2 * Math.sin(step / 2));
  }
  const side = 2 / width;
  const [u, v] = [x * side - 1, y * side - 1];
  const angle =
    cornerAngle(u + side, v + side) - cornerAngle(u, v + side) - cornerAngle(u + side, v) + cornerAngle(u, v);
  return angle / side ** 2;
}

function coverageOf({ value }: Sample): number {
  return value[3] >= 2 ** -32 ? Math.min(value[3], 1) : 0;
}

type Placed = Sample & { area: number };

/** A sum whose terms are each off by `error` of themselves, and by four flushed denormals. */
function treeSum(terms: number[], error: number): Figure {
  return [
    sumOf(terms, (term) => term),
    (TREE_ERROR + error) * sumOf(terms, Math.abs) + 4 * FLUSH_ERROR * terms.length,
  ];
}

function channelFigures({ alpha, projection }: Weighting, samples: Placed[], channel: number): Figure[] {
  const finite = samples.filter(({ value }) => Number.isFinite(value[channel]));
  const weight = (sample: Placed): number =>
    sample.area * (alpha === 'independent' || channel === 3 ? 1 : coverageOf(sample));
  const term = (sample: Placed): number =>
    SHRINK * sample.value[channel] * (alpha === 'premultiplied' ? sample.area : weight(sample));
  const weightError = AREA_ERRORS[projection] + DECODE_ERROR + FLOAT_ERROR;
  return [
    treeSum(finite.map(term), weightError + DECODE_ERROR + FLOAT_ERROR),
    treeSum(finite.map(weight), weightError),
  ];
}

function luminanceFields({ coefficients, projection }: Weighting, samples: Placed[]): Figure[][] {
  const lit = samples
    .filter(({ value }) => value.slice(0, 3).every(Number.isFinite))
    .map(({ value, area }) => {
      const terms = value.slice(0, 3).map((channel, index) => channel * coefficients[index]);
      const luminance = sumOf(terms, (term) => term);
      // A coefficient, a product and two additions are rounded.
      const error = (DECODE_ERROR + 4 * FLOAT_ERROR) * sumOf(terms, Math.abs) + (8 * FLUSH_ERROR) / SHRINK;
      const stops = Math.log2(Math.max(luminance, DARKEST));
      const doubt = Math.log2(Math.max(luminance + error, DARKEST) / Math.max(luminance - error, DARKEST));
      // WGSL's log2 is good to 3 units in the last place, or to 2⁻²¹ near 1.
      return { area, luminance, error, stops, stopsError: doubt + 4 * FLOAT_ERROR * (Math.abs(stops) + 2) };
    });
  if (lit.length === 0) return [[], []];

  type Lit = (typeof lit)[number];
  const extreme = (pick: (values: number[]) => number): Figure => {
    const [low, exact, high] = [-1, 0, 1].map(
      (side) => SHRINK * pick(lit.map(({ luminance, error }) => luminance + side * error)),
    );
    return [exact, Math.max(high - exact, exact - low)];
  };
  const byArea = (term: (texel: Lit) => number, error: (texel: Lit) => number): Figure => {
    const terms = lit.map((texel) => texel.area * term(texel));
    const [sum, margin = 0] = treeSum(terms, AREA_ERRORS[projection] + FLOAT_ERROR);
    return [sum, margin + sumOf(lit, (texel) => texel.area * error(texel))];
  };
  const mean = byArea(
    ({ luminance }) => SHRINK * luminance,
    ({ error }) => SHRINK * error,
  );
  const logMean = byArea(
    ({ stops }) => stops,
    ({ stopsError }) => stopsError,
  );
  const areas = lit.map(({ area }) => area);
  return [[extreme(least), extreme(greatest), mean, logMean], [treeSum(areas, AREA_ERRORS[projection])]];
}

/** `record[field][channel]` */
export function weightedRecord(step: StatsStep<Weighting>, tile: Sample[]): Figure[][] {
  const samples = tile.map((sample) => ({
    ...sample,
    area: areaOf(step.projection, step.inputs[0], sample),
  }));
  const channels = tile[0].value.map((_, channel) => channelFigures(step, samples, channel));
  return [
    channels.map(([sum]) => sum),
    channels.map(([, weight]) => weight),
    ...luminanceFields(step, samples),
  ];
}
