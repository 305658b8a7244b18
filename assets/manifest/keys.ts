// The keys of a manifest that are not a job's options. The parser and the JSON Schema both derive from these.

import * as z from 'zod';
import { OPERATIONS } from '../../core/job.ts';
import type { Operation } from '../../core/operations/operation.ts';
import { gltf } from '../gltf/options.ts';
import { MANIFEST_VERSION } from './manifest.ts';

const path = z.string({ error: 'use a path, as text' }).min(1, { error: 'use a path that is not empty' });
const globs = z.union([path, z.array(path)], { error: 'use a glob or a list of globs' });
const map = z.record(z.string(), z.unknown(), { error: 'use keys and values' });

const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kKMG])(i?))?B?$/;
const sizeError = { error: 'use a number of bytes, or a size such as 800 kB, 20 MB or 1.5 GiB' };
const size = z.union([z.int().min(0, sizeError), z.string().regex(SIZE, sizeError)], sizeError);
const budgetError = { error: 'use bytes, gpuBytes or both, as in { bytes: 20 MB }' };
const budget = z
  .strictObject({ bytes: size.optional(), gpuBytes: size.optional() }, budgetError)
  .refine((limits) => Object.keys(limits).length > 0, budgetError);

/** The bytes of a budget's size. */
export function bytesIn(given: number | string): number {
  if (typeof given === 'number') return given;
  const [, count, prefix = '', binary] = SIZE.exec(given)!;
  const power = ['', 'K', 'M', 'G'].indexOf(prefix.toUpperCase());
  return Math.round(Number(count) * (binary ? 1024 : 1000) ** power);
}

/** It becomes part of a path, and of a list on the command line. */
export const VARIANT_NAME = /^\w[\w.-]*$/;
const variantName = z.union([z.string(), z.int()]);

export const TOP_KEYS = {
  $schema: z.string({ error: 'use a path or a URL' }).describe('Where an editor finds the JSON Schema.'),
  version: z
    .literal([MANIFEST_VERSION, `${MANIFEST_VERSION}`], {
      error: `this texkiln reads version ${MANIFEST_VERSION}; write that, or upgrade`,
    })
    .describe("The version of the manifest's format."),
  exclude: globs.describe('Files and folders that no job reads.'),
  defaults: map.describe('Values for every job that takes them and does not set them.'),
  variants: map.describe('Options by name, such as those of a platform. Each job is made for each variant.'),
  budget: budget.describe('The most that all outputs together may take, as files and on the GPU.'),
  jobs: z.array(z.unknown(), { error: 'use a list of jobs' }).min(1, { error: 'list at least one job' }),
};

export const ENTRY_KEYS = {
  input: globs.describe("Globs or paths, from the manifest's folder. brdf has none."),
  exclude: globs.describe('Files and folders that this job does not read.'),
  optional: z.boolean({ error: 'use true or false' }).describe('The globs may match nothing.'),
  output: path.describe(
    "The result's path. {dir}, {name}, {stem} and {ext} stand for those of the input, and {variant} for the variant.",
  ),
  figures: path.describe('A path, as in output, for what the job measured, as JSON.'),
  parts: z
    .record(z.string(), path, { error: 'use a path for each part, by its name' })
    .describe('Files that the operation takes beside its inputs: paths, as in output.'),
  constants: z
    .record(
      z.string(),
      z.literal([0, 1, 'flat'], { error: 'use 0 or 1 for an input, and flat for normalMap' }),
      {
        error: 'use a value for each map, as in { 2: 0 } for input 2 of combine',
      },
    )
    .describe(
      'What stands in for a map that a set lacks: 0 or 1 by its number in combine, or flat for normalMap.',
    ),
  variants: z
    .union([variantName, z.array(variantName)], { error: "use a variant's name, or a list of them" })
    .describe(
      'The variants that this job is made for. Default: all. With an empty list it is made once, for none.',
    ),
  budget: budget.describe("The most that this job's outputs together may take, in each variant."),
};

/** The keys of an entry that `defaults` may hold too. */
export const DEFAULT_KEYS = { output: ENTRY_KEYS.output, figures: ENTRY_KEYS.figures };

/** The keys of a variant beside options. */
export const VARIANT_KEYS = {
  ...DEFAULT_KEYS,
  budget: budget.describe("The most that this variant's outputs together may take."),
};

/** What a job's `op` may be. */
export const BUILD_OPERATIONS: Record<string, Operation> = { ...OPERATIONS, gltf };

export const DEFAULT_OPERATION = 'mips';
