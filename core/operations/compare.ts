import { refuse } from '../errors.ts';
import { parseOptions } from '../job.ts';
import { choice, flag, integer, number } from '../option-types.ts';
import { mips } from './mips.ts';
import type { Operation, Values } from './operation.ts';
import { fileOptions } from './shared-options.ts';

/** It takes two textures and runs no steps, so it is not among the operations of a job. */
export const compare = {
  summary: 'Measure how two textures of one size differ: PSNR, SSIM and the largest error',
  options: {
    minPsnr: number(0, 200, {
      description: 'Fail if a level has a lower PSNR, in dB. Mip levels of fewer than 256 texels are exempt.',
    }),
    minSsim: number(-1, 1, {
      description: 'Fail if a level has a lower SSIM. Mip levels of fewer than 256 texels are exempt.',
    }),
    maxError: number(0, 2 ** 32, {
      description:
        'Fail if any texel differs by more than this. The unit is codes, or stops for HDR, or degrees for normals.',
    }),
    role: choice(['color', 'data', 'normal'], {
      description:
        'How errors are measured. color: in stops, for floats. data: as plain differences. normal: as angles.',
      defaultText: "the role in either file's recipe, or else the default role of mips",
    }),
    normalRange: mips.options.normalRange,
    onlyLevel: integer(0, 15, {
      description: 'Compare this level alone. An input of one level is taken to be that level.',
      defaultText: 'every level that both have',
    }),
    difference: flag({ description: 'Also make a PNG that shows where the textures differ.' }),
    differenceLevel: integer(0, 15, {
      description: 'The level that the difference image shows.',
      defaultText: 'the first level that fails, or else the first level compared',
    }),
    ...fileOptions,
  },
} satisfies Operation;

export type CompareOptions = Values<typeof compare.options>;

export function parseCompareOptions(given: unknown): CompareOptions {
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    refuse('the options of compare are an object such as { "minPsnr": 40 }, and come before the inputs');
  return parseOptions('compare', compare.options, given as Record<string, unknown>);
}
