// The keys of a manifest that are not a job's options. The parser and the JSON Schema both derive from these.

import * as z from 'zod';
import { MANIFEST_VERSION } from './manifest.ts';

const path = z.string({ error: 'use a path, as text' }).min(1, { error: 'use a path that is not empty' });
const globs = z.union([path, z.array(path)], { error: 'use a glob or a list of globs' });
const map = z.record(z.string(), z.unknown(), { error: 'use keys and values' });

export const TOP_KEYS = {
  $schema: z.string({ error: 'use a path or a URL' }).describe('Where an editor finds the JSON Schema.'),
  version: z
    .literal([MANIFEST_VERSION, `${MANIFEST_VERSION}`], {
      error: `this texkiln reads version ${MANIFEST_VERSION}; write that, or upgrade`,
    })
    .describe("The version of the manifest's format."),
  exclude: globs.describe('Files and folders that no job reads.'),
  defaults: map.describe('Values for every job that takes them and does not set them.'),
  jobs: z.array(z.unknown(), { error: 'use a list of jobs' }).min(1, { error: 'list at least one job' }),
};

export const ENTRY_KEYS = {
  input: globs.describe("Globs or paths, from the manifest's folder. brdf has none."),
  exclude: globs.describe('Files and folders that this job does not read.'),
  optional: z.boolean({ error: 'use true or false' }).describe('The globs may match nothing.'),
  output: path.describe("The result's path. {dir}, {name} and {ext} stand for those of the input."),
  figures: path.describe('A path, as in output, for what the job measured, as JSON.'),
  parts: z
    .record(z.string(), path, { error: 'use a path for each part, by its name' })
    .describe('Files that the operation takes beside its inputs: paths, as in output.'),
};

/** The keys of an entry that `defaults` may hold too. */
export const DEFAULT_KEYS = { output: ENTRY_KEYS.output, figures: ENTRY_KEYS.figures };

export const DEFAULT_OPERATION = 'mips';
