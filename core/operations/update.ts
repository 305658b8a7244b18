import * as z from 'zod';
import { containerNames } from '../containers.ts';
import { choice, formatOption, option, type Option, type OptionHelp } from '../option-types.ts';
import { hiz } from './hiz.ts';
import { mips } from './mips.ts';
import type { Operation } from './operation.ts';
import { inputOptions, outputOptions, runOptions } from './shared-options.ts';

/** A start, and perhaps an extent, along each of some axes. */
function range(axes: number, examples: string, help: OptionHelp): Option<number[]> {
  const error = `use whole numbers from 0: ${examples}`;
  const schema = z
    .array(z.int({ error }).min(0, { error }), { error })
    .refine(({ length }) => length === axes || length === 2 * axes, { error });
  const fromText = (text: string): unknown[] =>
    text.split(',').map((word) => (/^\s*\d+\s*$/.test(word) ? Number(word) : word));
  return option(
    z.preprocess((value) => (typeof value === 'number' ? [value] : value), schema),
    fromText,
    help,
  );
}

function ofChain<T>(declared: Option<T>): Option<T> {
  return declared.meta({ ...declared.meta(), defaultText: 'as the chain was made' });
}

export const update = {
  summary: 'Put new texels into a mip chain or Hi-Z pyramid, and recompute only what depends on them',
  keepsLayers: true,
  refusesCompression: "compresses, and an update keeps the chain's format; pack its result instead",
  options: {
    rect: range(2, 'x,y,width,height, or x,y alone', {
      description:
        'The texels of level 0 that change: x,y,width,height, or x,y to place the whole input. ' +
        "The input must be the size of the rectangle, or of the chain's level 0.",
      defaultText: 'the whole level',
    }),
    layers: range(1, 'first,count, or first alone', {
      description:
        'The layers or faces that change: first,count, or first alone to place every layer of the input. ' +
        'The input must have count layers, or as many as the chain.',
      defaultText: 'all',
    }),
    reduction: ofChain(mips.options.reduction),
    depth: ofChain(hiz.options.depth),
    filter: ofChain(mips.options.filter),
    oddSizes: ofChain(mips.options.oddSizes),
    alpha: ofChain(mips.options.alpha),
    swizzle: ofChain(mips.options.swizzle),
    normalY: ofChain(mips.options.normalY),
    normalZ: ofChain(mips.options.normalZ),
    normalRange: ofChain(mips.options.normalRange),
    ...inputOptions,
    role: ofChain(inputOptions.role),
    ...outputOptions,
    format: formatOption({ description: "The chain's format, which an update keeps." }),
    outputAlpha: ofChain(outputOptions.outputAlpha),
    nonFinite: ofChain(outputOptions.nonFinite),
    zstd: ofChain(outputOptions.zstd),
    container: choice(
      containerNames(({ levels }) => levels !== 'one'),
      {
        description:
          'File type of the result. raw: levels largest first, tightly packed, layers inside a level.',
        defaultText: 'ktx2',
      },
    ),
    ...runOptions,
  },
  parts: {
    chain: { description: 'The KTX2 file to update.', image: true },
  },
} satisfies Operation;
