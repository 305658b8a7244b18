import { choice, integer, number, type Option } from '../option-types.ts';
import { MAX_BINS } from '../steps/stats.ts';
import type { Operation } from './operation.ts';
import { inputOptions, outputOptions, runOptions } from './shared-options.ts';

/** Just past the largest float32. */
const LIMIT = 1e39;

function idle<T>(declared: Option<T>): Option<T> {
  return declared.meta({ description: 'No effect: the result is JSON.', defaultText: undefined });
}

export const stats = {
  summary: 'Measure each layer: extremes, sums, variance, a histogram, alpha coverage and exposure, as JSON',
  givesJson: true,
  measures: true,
  takesVolumes: true,
  options: {
    projection: choice(['flat', 'equirect', 'cube'], {
      description:
        'How the image covers a sphere. With equirect or cube, weightedMean, luminance and exposure are weighted by solid angle.',
      defaultText: 'flat; cube for a cube',
    }),
    alpha: choice(['weighted', 'independent'], {
      description: 'Whether weightedMean weights colour by alpha.',
      defaultText: 'weighted',
    }),
    alphaCutoff: number(0, 1, {
      description: 'alphaCoverage is the share of texels whose alpha is at least this.',
      defaultText: '0.5',
    }),
    bins: integer(0, MAX_BINS, {
      description: 'Bins of the histogram. 0 leaves it out.',
      defaultText: '64',
    }),
    histogramMin: number(-LIMIT, LIMIT, {
      description: 'Where the first bin starts.',
      defaultText: "the format's lowest value; for floats 0, or 2^-16 on a log scale",
    }),
    histogramMax: number(-LIMIT, LIMIT, {
      description: 'Where the last bin ends.',
      defaultText: "the format's highest value; for floats 1, or 2^16 on a log scale",
    }),
    histogramScale: choice(['linear', 'log'], {
      description: 'Whether bins have equal widths or equal ratios.',
      defaultText: 'linear; log for floats when no range is given',
    }),
    ...inputOptions,
    role: choice(['color', 'data', 'normal'], {
      description:
        'color: 8- and 16-bit values are sRGB, and are measured in linear light. data and normal: values are measured as stored.',
      defaultText: 'data',
    }),
    nonFinite: choice(['clamp', 'error', 'keep'], {
      description:
        'error: NaN or Inf fails the job. Otherwise they are counted, and left out of the other figures.',
      defaultText: 'keep',
    }),
    onlyLevel: integer(0, 15, {
      description: 'Measure this level of a KTX2 or DDS input.',
      defaultText: '0',
    }),
    onlyLayer: outputOptions.onlyLayer.meta({ description: 'Measure this layer, face or slice alone.' }),
    format: idle(outputOptions.format),
    outputAlpha: idle(outputOptions.outputAlpha),
    preset: idle(outputOptions.preset),
    container: idle(outputOptions.container),
    encode: idle(outputOptions.encode),
    effort: idle(outputOptions.effort),
    quality: idle(outputOptions.quality),
    minPsnr: idle(outputOptions.minPsnr),
    zstd: idle(outputOptions.zstd),
    target: idle(outputOptions.target),
    ...runOptions,
  },
} satisfies Operation;
