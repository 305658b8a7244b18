// One output of a manifest, and the files that make it.

import { posix } from 'node:path';
import type { Failure } from '../failure.ts';
import type { Entry } from '../manifest/manifest.ts';

/** Paths start from the manifest's folder. */
export interface Target {
  entry: Entry;
  /** The entry's job, with constants in place of any maps that are missing. */
  job: Entry['job'];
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

/** The path of a side file, such as the buffer of a .gltf. */
export function besideOutput({ output }: Target, name: string): string {
  return posix.join(posix.dirname(output), name);
}
