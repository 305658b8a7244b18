// Refuses, before any work, a build that would lose a file or feed on its own outputs.

import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { manifestError } from './manifest/manifest.ts';
import { readBy, type TargetList, type Target, writtenBy } from './targets.ts';

function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Equal for two names that are one file on some system: a manifest must work on all of them. */
function identity(path: string): string {
  return realPath(path).normalize().toLowerCase();
}

function sharedOutput(first: Target, second: Target, [firstPath, path]: string[]): string {
  if (first === second) return `output and figures are both ${path}; change one of them`;
  const sameEntry = first.entry === second.entry;
  const [one, other] = [first, second].map(({ inputs, entry }) => inputs[0] ?? entry.job.op);
  const from = sameEntry ? one : `${one} (line ${first.entry.line})`;
  const to = firstPath === path ? path : `${firstPath} and ${path}, which can be one file`;
  const remedy = sameEntry
    ? 'tell them apart with {dir}, {name} or {ext}, or join them with array: true'
    : 'exclude the file from one job, or give the jobs different outputs';
  return `${from} and ${other} would both be written to ${to}; ${remedy}`;
}

export function checkClashes(manifest: string, { targets, globs }: TargetList): void {
  const absolute = (path: string): string => resolve(dirname(manifest), path);
  const read = new Set([resolve(manifest), ...targets.flatMap(readBy).map(absolute)].map(identity));
  const written = new Map<string, { target: Target; path: string }>();
  for (const target of targets) {
    const refuse = (message: string): Error => manifestError(manifest, target.entry.line, message);
    for (const path of writtenBy(target)) {
      const id = identity(absolute(path));
      if (read.has(id))
        throw refuse(`${path} is an input, and would be overwritten; choose another output, or exclude it`);
      const first = written.get(id);
      if (first) throw refuse(sharedOutput(first.target, target, [first.path, path]));
      written.set(id, { target, path });
      const reader = globs.find(({ glob }) => glob.covers(absolute(path)));
      if (reader) {
        throw refuse(
          `the next build would read the output ${path}, since ${reader.text} (line ${reader.entry.line}) matches it; add its folder to exclude`,
        );
      }
    }
  }
}
