import { choice, formatOption } from '../option-types.ts';
import type { Operation } from './operation.ts';
import { chainOptions, inputOptions, outputOptions, runOptions } from './shared-options.ts';

export const hiz = {
  summary: 'Make a Hi-Z pyramid of the first channel, conservative at every size and level',
  measures: true,
  fillsAlpha: true,
  refusesCompression: 'is lossy, so the pyramid would not be conservative; leave it out',
  takesAs: { role: 'data', alpha: 'opaque' },
  options: {
    reduction: choice(['min', 'max', 'minmax'], {
      description:
        'Which depth each texel keeps. minmax: the minimum in R and the maximum in G. Give either reduction or depth.',
    }),
    depth: choice(['standard', 'reversed'], {
      description:
        'Keep the farthest depth. standard: far is 1, so the maximum is kept. reversed: far is 0, so the minimum is kept.',
    }),
    ...chainOptions,
    ...inputOptions,
    ...outputOptions,
    format: formatOption({
      description: 'Texel format of the result. Depths that it cannot hold exactly are rounded outward.',
      defaultText: 'r32float; rg32float for minmax',
    }),
    ...runOptions,
  },
} satisfies Operation;
