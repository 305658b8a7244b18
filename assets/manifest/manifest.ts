// A checked manifest, as plain JSON, and where its file is found.

import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { refuse, TexkilnError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { Joining } from '../../core/job-traits.ts';
import { didYouMean } from '../../core/nearest-name.ts';
import { FileError } from '../file-error.ts';
import type { GltfOptions } from '../gltf/options.ts';

export const MANIFEST_VERSION = 1;
export const MANIFEST_NAMES = ['texkiln.yaml', 'texkiln.yml', 'texkiln.json'];

/** 0 or 1 by the number that `combine` gives an input, and `flat` for the part `normalMap`. */
export type Constants = Record<string, 0 | 1 | 'flat' | undefined>;

export type ModelJob = { op: 'gltf' } & GltfOptions;

export const MEASURES = ['bytes', 'gpuBytes'] as const;
export type Measure = (typeof MEASURES)[number];

/** Limits on the outputs of all entries that have this `scope`, such as `the build` or `variant web`. */
export type Budget = { scope: string } & Partial<Record<Measure, number>>;

/** One of a manifest's `jobs` in one variant, with the defaults applied. Paths start from the manifest's folder. */
export interface Entry {
  line: number;
  variant?: string;
  /** Empty for an operation that takes no input. */
  input: string[];
  exclude: string[];
  optional: boolean;
  output: string;
  figures?: string;
  parts: Record<string, string>;
  constants: Constants;
  budgets: Budget[];
  job: Job | ModelJob;
  /** Whether the inputs that share an output make one texture. */
  joins: Joining;
  /** Its variant asks for a size, which its operation cannot give. */
  ignoresSize: boolean;
}

export function manifestsIn(folder: string): string[] {
  return MANIFEST_NAMES.map((name) => join(folder, name)).filter((path) => existsSync(path));
}

/** `given` is a manifest, or a folder that holds one. */
export function findManifest(given = '.'): string {
  if (!existsSync(given)) refuse(`there is no ${given}; name a manifest, or run texkiln init`);
  if (!statSync(given).isDirectory()) return given;
  const found = manifestsIn(given);
  if (found.length === 1) return found[0];
  refuse(
    found.length === 0
      ? `there is no ${MANIFEST_NAMES.join(' or ')} in ${given === '.' ? 'this folder' : given}; name a manifest, or run texkiln init`
      : `both ${found[0]} and ${found[1]} exist; name the one to build`,
  );
}

export function readManifestText(path: string): string {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch (cause) {
    throw new FileError(`read ${path}`, cause);
  }
  if (!isUtf8(bytes)) refuse(`${path} is not UTF-8 text; save it again as UTF-8`);
  return new TextDecoder().decode(bytes);
}

export function manifestError(path: string, line: number, message: string): TexkilnError {
  return new TexkilnError('bad-option', `${path}:${line}: ${message}`);
}

export function unknownVariant(name: string, known: string[]): string {
  const list = known.length > 0 ? `the variants are ${known.join(', ')}` : 'the manifest has no variants';
  return `there is no variant ${JSON.stringify(name)}; ${didYouMean(name, known, list)}`;
}

/** The entries of these variants, and those that are made for none. */
export function entriesFor(variants: string[], entries: Entry[]): Entry[] {
  const known = [...new Set(entries.flatMap(({ variant }) => variant ?? []))];
  for (const name of variants) if (!known.includes(name)) refuse(unknownVariant(name, known));
  return entries.filter(({ variant }) => variant === undefined || variants.includes(variant));
}
