// Which files make which output.

import { dirname, posix, resolve } from 'node:path';
import type { Warning } from '../core/errors.ts';
import type { Failure } from './failure.ts';
import { type Glob, globsIn, type Match } from './globs.ts';
import { type Entry, manifestError } from './manifest/manifest.ts';
import { fillTemplate } from './manifest/template.ts';

/** One run of the engine. Paths start from the manifest's folder. */
export interface Target {
  entry: Entry;
  inputs: string[];
  parts: Record<string, string>;
  output: string;
  figures?: string;
}

export interface TargetList {
  targets: Target[];
  /** Every glob of the manifest. */
  globs: { entry: Entry; text: string; glob: Glob }[];
  warnings: Warning[];
  /** Entries that cannot be built for want of inputs. The others can. */
  errors: Failure[];
}

export function readBy({ inputs, parts }: Target): string[] {
  return [...inputs, ...Object.values(parts)];
}

export function writtenBy({ output, figures }: Target): string[] {
  return figures === undefined ? [output] : [output, figures];
}

/** Absolute. The manifest's own gets the lock. */
export function foldersWritten(manifest: string, targets: Target[]): string[] {
  const root = resolve(dirname(manifest));
  return [...new Set([root, ...targets.flatMap(writtenBy).map((path) => dirname(resolve(root, path)))])];
}

function targetFor(manifest: string, entry: Entry, { path, below }: Match): Target {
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
    inputs: [path],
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

function joined(targets: Target[]): Target[] {
  const byOutput = new Map<string, Target>();
  for (const target of targets) {
    const first = byOutput.get(target.output);
    if (first) first.inputs.push(...target.inputs);
    else byOutput.set(target.output, target);
  }
  return [...byOutput.values()];
}

function addEntry(manifest: string, entry: Entry, list: TargetList, parseGlob: ReturnType<typeof globsIn>): void {
  const seen = new Set<string>();
  const targets: Target[] = [];
  const unmatched: string[] = [];
  for (const text of entry.input) {
    const glob = parseGlob(text, entry.exclude);
    list.globs.push({ entry, text, glob });
    const matches = glob.find();
    if (matches.length === 0) unmatched.push(text);
    // A file that is named twice is meant twice, where inputs are joined.
    const fresh = matches.filter(({ path }) => !seen.has(path) || (glob.folder === undefined && entry.joins));
    const found = fresh.map((match) => targetFor(manifest, entry, match));
    if (entry.joins === 'ordered') checkOrder(manifest, found);
    for (const target of found) {
      seen.add(target.inputs[0]);
      targets.push(target);
    }
  }

  if (unmatched.length > 0 && !entry.optional) {
    const remedy = unmatched.some((text) => /\\[\w*]/.test(text))
      ? 'put / between folders on every system'
      : `globs start from the folder of ${posix.basename(manifest)}; correct it, or set optional: true`;
    const message = `${manifest}:${entry.line}: no file matches ${unmatched.join(' or ')}; ${remedy}`;
    // A missing layer would move those after it.
    if (entry.joins || targets.length === 0)
      return void list.errors.push({ code: 'no-match', detail: message });
    list.warnings.push({ code: 'no-match', message });
  }
  for (const target of entry.joins ? joined(targets) : targets) list.targets.push(target);
}

export function listTargets(manifest: string, entries: Entry[]): TargetList {
  const list: TargetList = { targets: [], globs: [], warnings: [], errors: [] };
  const parseGlob = globsIn(resolve(dirname(manifest)));
  for (const entry of entries) addEntry(manifest, entry, list, parseGlob);
  if (list.targets.length === 0 && list.errors.length === 0)
    list.errors.push({
      code: 'no-match',
      detail: `${manifest}: no glob matches a file; correct them, or add images`,
    });
  return list;
}
