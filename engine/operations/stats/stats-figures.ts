// The JSON of a layer or a cube, from its records.

import { FORMATS } from '../../../core/formats.ts';
import type { Survey } from '../../../core/steps/figures.ts';
import { fieldCount, type Binning, type StatsStep } from '../../../core/steps/stats.ts';
import type { Image } from '../../../core/texture.ts';
import { mergeMoments, mergeWeighted, sumRecords, type Light, type Moments } from './stats-merge.ts';

/** Exposure brings the log-average luminance to this. */
const MIDDLE_GREY = 0.18;

type Figures = Record<string, unknown>;

/** JSON has no NaN, no Inf and no −0, so the report has none either. */
function orNull(value: number): number | null {
  return Number.isFinite(value) ? value + 0 : null;
}

function within({ min, max }: Moments, value: number): number {
  return Number.isFinite(value) ? Math.min(Math.max(value, min.value), max.value) : NaN;
}

function lightFigures({ min, max, mean, logAverage }: Light): Figures {
  return {
    luminance: { min: orNull(min), mean: orNull(mean), max: orNull(max), logAverage: orNull(logAverage) },
    exposure: orNull(MIDDLE_GREY / logAverage),
  };
}

function binnedFigures(
  survey: Survey,
  step: StatsStep<Binning>,
  images: Image[],
  channels: Moments[],
): Figures {
  const { edges } = step;
  const sums = sumRecords(images, 4 * fieldCount(step));
  const field = (index: number): number[] => channels.map((_, channel) => sums[4 * index + channel]);
  const counts = channels.map((_, channel) =>
    edges.slice(1).map((_edge, bin) => sums[4 * (bin + 1) + channel]),
  );
  return {
    ...(survey.coverage && { alphaCoverage: orNull(field(edges.length + 1)[3] / channels[3].finite) }),
    ...(survey.histogram && { histogram: { edges, counts, below: field(0), above: field(edges.length) } }),
  };
}

/** `imagesOf` gives a step's image for each layer to take in. */
export function figuresOf(survey: Survey, imagesOf: (step: StatsStep) => Image[]): Figures {
  const { range, spread, weighted, binned } = survey;
  const [{ format, width, height }] = range.inputs;
  const layers = imagesOf(range).length;
  const channels = FORMATS[format].bits.map((_, channel) =>
    mergeMoments(range, imagesOf(range), imagesOf(spread), channel),
  );
  const each = <Figure>(figure: (moments: Moments, channel: number) => Figure): (Figure | null)[] =>
    channels.map((moments, channel) => (moments.finite > 0 ? figure(moments, channel) : null));
  const place = (index: number): number[] => {
    const rows = height / (survey.slices ?? 1);
    const xy = [index % width, Math.floor(index / width) % rows];
    return layers > 1 || survey.slices ? [...xy, Math.floor(index / (width * rows))] : xy;
  };

  const mean = each((moments) => within(moments, moments.sum / moments.finite) + 0);
  const weights = weighted && mergeWeighted(imagesOf(weighted));
  const weightedMean = (moments: Moments, channel: number): number | null => {
    if (!weights || !survey.uneven) return mean[channel];
    // Premultiplied colour over alpha is straight colour, which may exceed every stored value.
    const value = weights.means[channel];
    return orNull(weighted.alpha === 'premultiplied' ? value : within(moments, value));
  };
  return {
    texels: layers * width * height,
    min: each(({ min }) => min.value + 0),
    max: each(({ max }) => max.value + 0),
    sum: each(({ sum }) => sum + 0),
    mean,
    variance: each(({ squares, finite }) => squares / finite),
    weightedMean: each(weightedMean),
    minAt: each(({ min }) => place(min.index)),
    maxAt: each(({ max }) => place(max.index)),
    nonFinite: channels.map(({ nan, infinite }) => nan + infinite),
    nan: channels.map(({ nan }) => nan),
    infinite: channels.map(({ infinite }) => infinite),
    ...(weights && survey.luminance && lightFigures(weights.light)),
    ...(binned && binnedFigures(survey, binned, imagesOf(binned), channels)),
  };
}
