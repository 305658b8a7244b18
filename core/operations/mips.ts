import { choice, integer } from '../option-types.ts';
import type { Operation } from './operation.ts';
import { chainOptions, inputOptions, outputOptions, runOptions } from './shared-options.ts';

export const mips = {
  summary: 'Make a mip chain: in linear light, weighted by alpha and by area',
  options: {
    ...chainOptions,
    baseLevel: integer(0, 15, {
      description: "Keep a KTX2 input's levels up to this one, and make the rest from it.",
      defaultText: '0',
    }),
    reduction: choice(['average', 'min', 'max', 'minmax'], {
      description:
        'What a texel keeps of those that it covers. minmax: the minimum of R and B, the maximum of G and A.',
      defaultText: 'average',
    }),
    alpha: choice(['weighted', 'independent', 'opaque'], {
      description:
        'weighted: a texel gives colour in proportion to its alpha. independent: alpha is one more channel. ' +
        'opaque: alpha is ignored and written as 1.',
      defaultText: 'weighted for color, else independent',
    }),
    ...inputOptions,
    ...outputOptions,
    ...runOptions,
  },
} satisfies Operation;
