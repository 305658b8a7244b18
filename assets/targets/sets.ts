// Material sets: maps that belong together by their names. A set that lacks one fails alone, or takes a constant.

import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { escapePath } from 'tinyglobby';
import { combinedCount, withConstantInputs, withFlatNormals } from '../manifest/constants.ts';
import type { Entry } from '../manifest/manifest.ts';
import { stemOf } from '../manifest/template.ts';
import type { ParseGlob } from './globs.ts';
import type { Target } from './target.ts';

/** Whether each of the entry's globs stands for one map of every set. */
export function joinsSets({ joins, input, output, constants }: Entry): boolean {
  const byName = output.includes('{stem}') || input.some((_, index) => index in constants);
  return joins !== false && input.length > 1 && byName;
}

function lacking(target: Target, map: string, constant?: string): Target {
  const remedy = constant ? `, or give a constant for it, as in constants: { ${constant} }` : '';
  const detail = `the set of ${target.inputs[0]} has no ${map}; add that map${remedy}`;
  return { ...target, error: target.error ?? { code: 'missing-map', detail } };
}

/** `maps` has, for each glob of the entry, the files that it found for this output. */
export function checkedSet(target: Target, maps: string[][]): Target {
  const { entry, inputs, output } = target;
  const count = combinedCount(entry.job);
  if (!joinsSets(entry) && (count !== maps.length || inputs.length >= count)) return target;

  const several = maps.find(({ length }) => length > 1 && entry.joins === 'ordered');
  if (several) {
    const detail = `${several[0]} and ${several[1]} are the same map of ${output}; exclude one, or tell their outputs apart with {dir}`;
    return { ...target, error: { code: 'ambiguous-map', detail } };
  }
  const present = maps.map(({ length }) => length > 0);
  const missing = [...present.keys()].filter((index) => !present[index] && !(index in entry.constants));
  if (missing.length === 0)
    return { ...target, job: withConstantInputs(target.job, present, entry.constants) };
  const stem = stemOf(posix.parse(inputs[0]).name);
  const names = missing.map((index) => posix.basename(entry.input[index]).replace(/^\*(?=[-_])/, () => stem));
  // Occlusion of 0 would be black.
  const neutral = /(?<![a-z])ao\b|occlusion/i.test(names[0]) ? 1 : 0;
  return lacking(target, names.join(' and no '), count > 0 ? `${missing[0]}: ${neutral}` : undefined);
}

/** Ignores the case of the name, as globs do, so that no system takes a constant where another finds the file. */
function findFile(root: string, path: string, parseGlob: ParseGlob): string | undefined {
  if (existsSync(resolve(root, path))) return path;
  const similar = parseGlob(`${escapePath(path)}*`).find();
  return similar.find((match) => match.path.toUpperCase() === path.toUpperCase())?.path;
}

/** Looks for the parts that belong to the target's set. */
export function withSetParts(target: Target, root: string, parseGlob: ParseGlob): Target {
  let found = target;
  for (const [name, path] of Object.entries(target.parts)) {
    const { parts, constants } = target.entry;
    if (!parts[name].includes('{stem}') && !(name in constants)) continue;
    const file = findFile(root, path, parseGlob);
    const { [name]: _, ...others } = found.parts;
    if (file) found = { ...found, parts: { ...found.parts, [name]: file } };
    else if (name in constants) found = { ...found, parts: others, job: withFlatNormals(found.job) };
    else found = lacking(found, path, name === 'normalMap' ? 'normalMap: flat' : undefined);
  }
  return found;
}
