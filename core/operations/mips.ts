import { choice, integer } from '../option-types.ts';
import type { Operation } from './operation.ts';
import { inputOptions, outputOptions, runOptions } from './shared-options.ts';

export const mips = {
  summary: 'Make a mip chain: in linear light, weighted by alpha and by area',
  options: {
    levels: integer(1, 16, {
      description: 'Number of levels, level 0 included.',
      defaultText: 'the full chain',
    }),
    oddSizes: choice(
      ['area', 'bilinear', 'spd'],
      {
        description:
          "How an odd size is halved. area: by overlap, which keeps the image's mean. " +
          'bilinear: as a render pass does. spd: 2×2 means, dropping the last row and column.',
        defaultText: 'area',
      },
      { box: 'area', exact: 'bilinear' },
    ),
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
