// The edges of a histogram's bins.

import { refuse } from '../../../core/errors.ts';
import { isFloat, isInteger, isSigned, type Format } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';

type BinJob = Pick<JobOf<'stats'>, 'bins' | 'histogramMin' | 'histogramMax' | 'histogramScale'>;

export type Bins = Required<BinJob>;

function defaultRange(format: Format, scale: Bins['histogramScale']): [min: number, max: number] {
  if (isInteger(format)) {
    // It ends one past the highest code, so that bins hold equally many codes.
    const codes = 2 ** format.bits[0];
    const lowest = isSigned(format) ? -codes / 2 : 0;
    return [scale === 'log' ? 1 : lowest, lowest + codes];
  }
  if (scale === 'log') return [2 ** -16, isFloat(format) ? 2 ** 16 : 1];
  return [format.encoding === 'snorm' ? -1 : 0, 1];
}

export function resolveBins(job: BinJob, format: Format): Bins {
  const ranged = job.histogramMin !== undefined || job.histogramMax !== undefined;
  const { bins = 64, histogramScale = isFloat(format) && !ranged ? 'log' : 'linear' } = job;
  const [lowest, highest] = defaultRange(format, histogramScale);
  const { histogramMin = lowest, histogramMax = highest } = job;
  if (histogramMin >= histogramMax)
    refuse(
      `the histogram would run from ${histogramMin} to ${histogramMax}; give a histogramMin that is under histogramMax`,
    );
  if (histogramScale === 'log' && histogramMin <= 0)
    refuse(
      `a log scale cannot start at ${histogramMin}; give a histogramMin over 0, or histogramScale=linear`,
    );
  return { bins, histogramMin, histogramMax, histogramScale };
}

export function edgesOf({ bins, histogramMin: min, histogramMax: max, histogramScale }: Bins): number[] {
  const between = (from: number, to: number, index: number): number => from + ((to - from) * index) / bins;
  const inner = Array.from({ length: Math.max(bins - 1, 0) }, (_, index) =>
    histogramScale === 'log'
      ? 2 ** between(Math.log2(min), Math.log2(max), index + 1)
      : between(min, max, index + 1),
  );
  return [min, ...inner.map((edge) => Math.min(Math.max(edge, min), max)), max];
}
