// Reading the keys of one map in a manifest. A refusal names the key's line.

import type * as z from 'zod';
import { homeOfOption } from '../../core/job.ts';
import { didYouMean } from '../../core/nearest-name.ts';
import type { KeyPath, Source } from './source.ts';

export type Fields = Record<string, unknown>;
type Keys = Record<string, z.ZodType>;

export function fieldsAt(source: Source, keyPath: KeyPath, value: unknown, what: string): Fields {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Fields;
  throw source.refuse(keyPath, what);
}

export function checkNames(
  source: Source,
  keyPath: KeyPath,
  fields: Fields,
  owner: string,
  known: string[],
): void {
  const stray = Object.keys(fields).find((name) => !known.includes(name));
  if (stray === undefined) return;
  const keys = known.length > 0 ? `its keys are ${known.join(', ')}` : 'remove it';
  const remedy = homeOfOption(stray) ?? didYouMean(stray, known, keys);
  throw source.refuse([...keyPath, stray], `${owner} has no key ${JSON.stringify(stray)}; ${remedy}`);
}

/** The values of those keys that are set. An empty value counts as unset. */
export function read<Group extends Keys>(
  source: Source,
  keyPath: KeyPath,
  fields: Fields,
  keys: Group,
): { [Name in keyof Group]?: z.output<Group[Name]> } {
  const set = Object.entries(keys).filter(([name]) => (fields[name] ?? undefined) !== undefined);
  const values = set.map(([name, schema]) => {
    const { data, error } = schema.safeParse(fields[name]);
    if (!error) return [name, data] as const;
    const given = typeof fields[name] === 'object' ? 'that' : JSON.stringify(fields[name]);
    throw source.refuse([...keyPath, name], `${name} cannot be ${given}: ${error.issues[0].message}`);
  });
  return Object.fromEntries(values) as { [Name in keyof Group]?: z.output<Group[Name]> };
}
