import { choice, integer } from '../option-types.ts';
import type { Operation, Values } from './operation.ts';
import { fileOptions } from './shared-options.ts';

/** It makes many files of one, so only the command line has it. `onlyLevel` and `onlyLayer` give any job one of them. */
export const extract = {
  summary: 'Write each level, layer, face and slice of a texture as a PNG or EXR file',
  options: {
    container: choice(['png', 'exr'], {
      description: 'File type of the images.',
      defaultText: 'png for unsigned values of up to 16 bits, and exr for the rest',
    }),
    onlyLevel: integer(0, 15, { description: 'Write this level alone.' }),
    onlyLayer: integer(0, 2 ** 20, { description: 'Write this layer, face or slice alone.' }),
    ...fileOptions,
  },
} satisfies Operation;

export type ExtractOptions = Values<typeof extract.options>;
