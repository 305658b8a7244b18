import * as z from 'zod';
import { containerNames, holdsFormat } from '../containers.ts';
import { choice, formatOption, integer, option } from '../option-types.ts';
import { CHANNEL_REDUCTIONS, TILE_EDGES } from '../steps/tiles.ts';
import { mips } from './mips.ts';
import type { Operation } from './operation.ts';
import { inputOptions, outputOptions, runOptions } from './shared-options.ts';

export const BLOCK_SIDES = [2, 4, 8, 16, 32, 64];

const blocksError = { error: `use any of ${BLOCK_SIDES.join(', ')}, separated by commas` };
const side = z.literal(BLOCK_SIDES, blocksError);

const reductionError = {
  error: `use minmax, or one of ${CHANNEL_REDUCTIONS.join(', ')}, or one of those for each of up to 4 channels`,
};
const reduction = z.enum(CHANNEL_REDUCTIONS, reductionError);

function reductionsIn(text: string): string | string[] {
  const words = text.toLowerCase().split(/\s*,\s*/);
  return words.length === 1 ? words[0] : words;
}

export const tiles = {
  summary: 'Reduce square blocks of 2 to 64 texels a side to sums, means and extremes, as float32',
  defaultContainer: 'raw',
  measures: true,
  refusesCompression: 'holds 8-bit values, and tiles gives float32; leave it out',
  takesAs: { alpha: 'independent' },
  options: {
    blocks: option(
      z.union([side, z.array(side, blocksError).min(1, blocksError)], blocksError),
      (text) => text.split(',').map(Number),
      {
        description:
          'Sides of the blocks, such as 4,8. Each gives one level of the result, smallest side first.',
        defaultText: BLOCK_SIDES.join(),
      },
    ),
    reduction: option(
      z.union(
        [reduction, z.literal('minmax'), z.array(reduction).min(1, reductionError).max(4, reductionError)],
        reductionError,
      ),
      reductionsIn,
      {
        description:
          'sum, average, min, max or minmax; or a list with a name for each channel. A list may also hold weighted ' +
          '(a mean weighted by the channel named weight) and payload (the value at the texel that an argmin or argmax before it picks).',
        defaultText: 'average',
      },
    ),
    edges: choice(TILE_EDGES, {
      description:
        'zero-weight: sizes round up, and every texel counts once. clamp: sizes round down, and a block larger than the image repeats its edge.',
      defaultText: 'zero-weight',
    }),
    swizzle: mips.options.swizzle,
    ...inputOptions,
    role: choice(['color', 'data', 'normal'], {
      description:
        'color: 8- and 16-bit values are sRGB, and are reduced in linear light. data and normal: values are reduced as stored.',
      defaultText: 'data',
    }),
    ...outputOptions,
    format: formatOption({
      description: 'r32float, rg32float or rgba32float.',
      defaultText: 'a channel for each reduction in a list, or else for each channel of the input',
    }),
    container: choice(
      containerNames((container) => holdsFormat(container, 'r32float')),
      {
        description:
          'File type of the result. raw: levels largest first, tightly packed, layers inside a level. ktx2, dds and exr hold one block size.',
        defaultText: 'raw',
      },
    ),
    onlyLevel: integer(0, 5, {
      description: 'Return this level alone. Level 0 has the smallest block size.',
    }),
    ...runOptions,
  },
} satisfies Operation;
