// One output of a manifest, and the files that make it.

import type { Job } from '../../core/job.ts';
import type { Failure } from '../failure.ts';
import type { Entry } from '../manifest/manifest.ts';

/** One run of the engine. Paths start from the manifest's folder. */
export interface Target {
  entry: Entry;
  /** The entry's job, with constants in place of any maps that are missing. */
  job: Job;
  inputs: string[];
  parts: Record<string, string>;
  output: string;
  figures?: string;
  /** Why it cannot be made. */
  error?: Failure;
}

export function readBy({ inputs, parts }: Target): string[] {
  return [...inputs, ...Object.values(parts)];
}

export function writtenBy({ output, figures }: Target): string[] {
  return figures === undefined ? [output] : [output, figures];
}
