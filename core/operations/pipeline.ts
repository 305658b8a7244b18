import * as z from 'zod';
import { option } from '../option-types.ts';
import { color } from './color.ts';
import { convolve } from './convolve.ts';
import { mips } from './mips.ts';
import type { Operation } from './operation.ts';
import { inputOptions, outputOptions, runOptions } from './shared-options.ts';

const error =
  'use a JSON list of 1 to 16 jobs, such as [{"op":"convolve","kernel":"gaussian:2"},{"op":"mips"}]';

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export const pipeline = {
  summary: 'Run several operations in a row, with one decode and one encode',
  convertsProfile: true,
  takesVolumes: true,
  options: {
    steps: option(
      z
        .array(z.looseObject({ op: z.string({ error }) }, { error }), { error })
        .min(1, { error })
        .max(16, { error }),
      fromJson,
      {
        description:
          'The jobs to run, in order, as a JSON list. Give options for reading and running, such as backend, to the pipeline and not to a step.',
      },
    ),
    ...inputOptions,
    ...outputOptions,
    ...runOptions,
  },
  parts: { ...mips.parts, ...convolve.parts, ...color.parts },
} satisfies Operation;
