import { choice, integer } from '../option-types.ts';
import type { Operation } from './operation.ts';
import { inputOptions, maxLuminance, outputOptions, packedFormat, runOptions } from './shared-options.ts';

export const atlas = {
  summary: 'Pack light probes into one octahedral atlas, with borders and an index',
  joinsInputs: true,
  namesInputs: true,
  readsSkies: true,
  orientsForTarget: true,
  takesAs: { alpha: 'opaque' },
  options: {
    kind: choice(['sky', 'diffuse'], {
      description: "sky: each probe's picture. diffuse: each probe's irradiance divided by π.",
      defaultText: 'sky',
    }),
    projection: choice(['equirect', 'cube', 'octahedral'], {
      description: 'What the inputs are: panoramas, cubes, or octahedral tiles without borders.',
      defaultText: 'cube for cubes, octahedral for other squares, equirect for the rest',
    }),
    tileSize: integer(2, 1024, {
      description: 'Side of a tile, without its border.',
      defaultText: "64; 18 for diffuse; the input's size for octahedral tiles",
    }),
    border: integer(0, 64, {
      description: 'Width of the border around each tile, in texels. Bilinear filtering needs 1.',
      defaultText: '1',
    }),
    columns: integer(1, 2048, { description: 'Tiles in a row.', defaultText: 'enough for a square atlas' }),
    maxLuminance,
    ...inputOptions,
    ...outputOptions,
    format: packedFormat,
    ...runOptions,
  },
} satisfies Operation;
