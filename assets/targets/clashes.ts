// Refuses, before any work, a build that would lose a file or feed on its own outputs.

import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { refuse } from '../../core/errors.ts';
import { manifestError } from '../manifest/manifest.ts';
import { withSlashes } from './globs.ts';
import type { TargetList } from './list.ts';
import { memoize } from './memoize.ts';
import { NameIndex } from './name-index.ts';
import type { Resources } from './resources.ts';
import { readBy, type Target, writtenBy } from './target.ts';

/** The files of a build that its manifest does not name. */
interface OtherFiles {
  /** Those that the caller will write afterwards. */
  reports?: string[];
  resources?: Resources;
}

/** Gives the same text for two names that are one file on some system: a manifest must work on all of them. */
function identities(root: string): (path: string) => string {
  const realPath: (path: string) => string = memoize((path) => {
    if (existsSync(path)) return realpathSync.native(path);
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  });
  return (path) => realPath(resolve(root, path)).normalize().toLowerCase();
}

function sharedOutput(first: Target, second: Target, [firstPath, path]: string[]): string {
  if (first === second) return `output and figures are both ${path}; change one of them`;
  const variants = [first, second].map(({ entry }) => entry.variant);
  if (first.entry.line === second.entry.line && variants[0] !== variants[1])
    return `variants ${variants.join(' and ')} would both write ${path}; put {variant} in that path, or list the job's variants`;
  const sameEntry = first.entry === second.entry;
  const [one, other] = [first, second].map(({ inputs, entry }) => inputs[0] ?? entry.job.op);
  const from = sameEntry ? one : `${one} (line ${first.entry.line})`;
  const to = firstPath === path ? path : `${firstPath} and ${path}, which can be one file`;
  const remedy = sameEntry
    ? 'tell them apart with {dir}, {name} or {ext}, or join them with array: true'
    : 'exclude the file from one job, or give the jobs different outputs';
  return `${from} and ${other} would both be written to ${to}; ${remedy}`;
}

function checkOverwrites(manifest: string, targets: Target[], { reports = [], resources }: OtherFiles): void {
  const identity = identities(dirname(manifest));
  const read = new Set([resolve(manifest), ...targets.flatMap(readBy)].map(identity));
  const modelNaming = new Map(
    [...(resources ?? [])].flatMap(([model, paths]) => paths.map((path) => [identity(path), model])),
  );
  const written = new Map<string, { target: Target; path: string }>();
  for (const target of targets) {
    const fault = (message: string): Error => manifestError(manifest, target.entry.line, message);
    for (const path of writtenBy(target)) {
      const id = identity(path);
      if (read.has(id))
        throw fault(`${path} is an input, and would be overwritten; choose another output, or exclude it`);
      if (modelNaming.has(id))
        throw fault(
          `${path} is a file of the model ${modelNaming.get(id)}, and would be overwritten; choose another output`,
        );
      const first = written.get(id);
      if (first) throw fault(sharedOutput(first.target, target, [first.path, path]));
      written.set(id, { target, path });
    }
  }
  for (const path of reports) {
    const id = identity(resolve(path));
    if (read.has(id) || modelNaming.has(id) || written.has(id))
      refuse(`${path} is one of the build's files; choose another for the report`);
  }
}

/** macOS and Windows ignore case by default, so there `Art/` leads a glob into `art/`. */
function folderKey(folder = ''): string {
  return ['darwin', 'win32'].includes(process.platform) ? folder.toLowerCase() : folder;
}

function checkFeedback(manifest: string, { targets, globs }: TargetList): void {
  // For each folder that a glob searches, the outputs under it, by their paths from there.
  const outputsIn = new Map(globs.map(({ glob }) => [folderKey(glob.folder), new Map<string, Target>()]));
  for (const target of targets) {
    for (const path of writtenBy(target)) {
      const file = resolve(dirname(manifest), path);
      for (let folder = file; folder !== dirname(folder);) {
        folder = dirname(folder);
        outputsIn
          .get(folderKey(folder))
          ?.set(withSlashes(file.slice(folder.length)).replace(/^\//, ''), target);
      }
    }
  }
  const indexOf = memoize((folder) => new NameIndex([...outputsIn.get(folder)!.keys()]));
  for (const { entry, text, glob } of globs) {
    const outputs = outputsIn.get(folderKey(glob.folder))!;
    const [match] = outputs.size > 0 ? glob.select(indexOf(folderKey(glob.folder))) : [];
    if (!match) continue;
    throw manifestError(
      manifest,
      outputs.get(match.below)!.entry.line,
      `the next build would read the output ${match.path}, since ${text} (line ${entry.line}) matches it; add its folder to exclude`,
    );
  }
}

export function checkClashes(manifest: string, list: TargetList, others: OtherFiles = {}): void {
  checkOverwrites(manifest, list.targets, others);
  checkFeedback(manifest, list);
}
