// Which files make which output.

import { basename, dirname, resolve } from 'node:path';
import type { Warning } from '../../core/errors.ts';
import type { Failure } from '../failure.ts';
import { type Entry, manifestError } from '../manifest/manifest.ts';
import { fillTemplate } from '../manifest/template.ts';
import { type Glob, globsIn, type Match, type ParseGlob } from './globs.ts';
import { checkedSet, joinsSets, withSetParts } from './sets.ts';
import { type Target, writtenBy } from './target.ts';

export interface TargetList {
  targets: Target[];
  /** Every glob of the manifest. */
  globs: { entry: Entry; text: string; glob: Glob }[];
  warnings: Warning[];
  /** Entries that cannot be built for want of inputs. The others can. */
  errors: Failure[];
}

/** Absolute. The manifest's own gets the lock. */
export function foldersWritten(manifest: string, targets: Target[]): string[] {
  const root = resolve(dirname(manifest));
  return [...new Set([root, ...targets.flatMap(writtenBy).map((path) => dirname(resolve(root, path)))])];
}

/** Without a match, for an operation that takes no input: its name stands for the input's. */
function targetFor(manifest: string, entry: Entry, match?: Match): Target {
  const { path, below } = match ?? { path: entry.job.op, below: entry.job.op };
  const fill = (template: string): string => {
    const filled = fillTemplate(template, below);
    if (!/(^|\/)(\.\w*)?$/.test(filled)) return filled;
    throw manifestError(
      manifest,
      entry.line,
      `for ${path}, ${template} gives ${filled}, which has no file name; use {name} or a fixed name`,
    );
  };
  return {
    entry,
    job: entry.job,
    inputs: match ? [path] : [],
    parts: Object.fromEntries(Object.entries(entry.parts).map(([name, template]) => [name, fill(template)])),
    output: fill(entry.output),
    figures: entry.figures === undefined ? undefined : fill(entry.figures),
  };
}

/** The alphabet puts nx before px, and metal before rough: only numbers give faces or channels an order. */
function checkOrder(manifest: string, found: Target[]): void {
  const shape = ({ inputs }: Target): string => inputs[0].replaceAll(/\d+/g, '0');
  const firsts = new Map<string, Target>();
  for (const target of found) {
    const first = firsts.get(target.output) ?? target;
    firsts.set(target.output, first);
    if (shape(first) === shape(target)) continue;
    throw manifestError(
      manifest,
      target.entry.line,
      `one glob matches ${first.inputs[0]} and ${target.inputs[0]}, whose order matters and is not in their names; list the inputs in order`,
    );
  }
}

/** `found` has the targets of each of an entry's globs. */
function joined(entry: Entry, found: Target[][]): Target[] {
  // Oak_AO.png and oak_rough.png are of one set, since globs ignore case too.
  const ignoresCase = joinsSets(entry) && entry.joins === 'ordered';
  const byOutput = new Map<string, { first: Target; maps: string[][] }>();
  for (const [glob, targets] of found.entries()) {
    for (const target of targets) {
      const output = ignoresCase ? target.output.toLowerCase() : target.output;
      if (!byOutput.has(output)) byOutput.set(output, { first: target, maps: found.map(() => []) });
      byOutput.get(output)!.maps[glob].push(...target.inputs);
    }
  }
  return [...byOutput.values()].map(({ first, maps }) => checkedSet({ ...first, inputs: maps.flat() }, maps));
}

/** A backslash that escapes nothing was meant to part folders. */
function hasWindowsPath(glob: string): boolean {
  return /\\[\w*]/.test(glob);
}

const USE_SLASHES = 'put / between folders on every system';

function targetsOf(manifest: string, entry: Entry, list: TargetList, parseGlob: ParseGlob): Target[] {
  if (entry.input.length === 0) return [targetFor(manifest, entry)];
  const seen = new Set<string>();
  const unmatched: string[] = [];
  const isSets = joinsSets(entry);
  const found = entry.input.map((text) => {
    const glob = parseGlob(text, entry.exclude);
    list.globs.push({ entry, text, glob });
    const matches = glob.find();
    if (matches.length === 0) unmatched.push(text);
    // A file that is named twice is meant twice, where inputs are joined.
    const fresh = matches.filter(({ path }) => !seen.has(path) || (glob.folder === undefined && entry.joins));
    for (const { path } of fresh) seen.add(path);
    const targets = fresh.map((match) => targetFor(manifest, entry, match));
    if (entry.joins === 'ordered' && !isSets) checkOrder(manifest, targets);
    return targets;
  });

  const where = `${manifest}:${entry.line}`;
  if (entry.ignoresSize) {
    const message = `${where}: the size of variant ${entry.variant} has no effect, since pack does not resize; use op: mips, or list the job's variants`;
    list.warnings.push({ code: 'no-effect', message });
  }
  for (const glob of entry.exclude.filter(hasWindowsPath))
    list.warnings.push({ code: 'no-match', message: `${where}: ${glob} excludes nothing; ${USE_SLASHES}` });
  const isMistyped = unmatched.some(hasWindowsPath);
  // Each set answers for the maps that it lacks.
  if (unmatched.length > 0 && !entry.optional && (!isSets || seen.size === 0 || isMistyped)) {
    const remedy = isMistyped
      ? USE_SLASHES
      : `globs start from the folder of ${basename(manifest)}; correct it, or set optional: true`;
    const message = `${where}: no file matches ${unmatched.join(' or ')}; ${remedy}`;
    // A missing layer would move those after it.
    if (entry.joins || seen.size === 0) {
      list.errors.push({ code: 'no-match', detail: message });
      return [];
    }
    list.warnings.push({ code: 'no-match', message });
  }
  return entry.joins ? joined(entry, found) : found.flat();
}

/** A job's variants have the same faults. */
function distinct<Fault>(faults: Fault[]): Fault[] {
  return [...new Map(faults.map((fault) => [JSON.stringify(fault), fault])).values()];
}

export function listTargets(manifest: string, entries: Entry[]): TargetList {
  const list: TargetList = { targets: [], globs: [], warnings: [], errors: [] };
  const root = resolve(dirname(manifest));
  const parseGlob = globsIn(root);
  const targets = entries
    .flatMap((entry) => targetsOf(manifest, entry, list, parseGlob))
    .map((target) => withSetParts(target, root, parseGlob));
  if (targets.length === 0 && list.errors.length === 0)
    list.errors.push({
      code: 'no-match',
      detail: `${manifest}: no glob matches a file; correct them, or add images`,
    });
  return { ...list, targets, warnings: distinct(list.warnings), errors: distinct(list.errors) };
}
