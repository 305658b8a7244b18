// The conventions in which engines differ, tried when a candidate fails.

import { FORMATS, reinterpreted, type FormatName } from '../../../core/formats.ts';
import type { Alternative } from '../../../core/report.ts';

type Change = Alternative['options'];

const CONVENTIONS = {
  oddSizes: ['area', 'bilinear', 'spd'],
  role: ['color', 'data'],
  alpha: ['weighted', 'independent'],
};

/** Every change of the conventions that the operation has, by how many of them it changes. */
function changesFrom(resolved: Record<string, unknown>): Change[][] {
  let changes: Change[] = [{}];
  for (const [name, values] of Object.entries(CONVENTIONS)) {
    const others = name in resolved ? values.filter((value) => value !== resolved[name]) : [];
    changes = changes.flatMap((change) => [change, ...others.map((value) => ({ ...change, [name]: value }))]);
  }
  return [1, 2, 3].map((count) => changes.filter((change) => Object.keys(change).length === count));
}

/** Another role reads the same 8-bit codes through another format, so one that the job names changes with it. */
function withFormat(change: Change, format: unknown): Change {
  const own = FORMATS[format as FormatName];
  if (!change.role || !own || !reinterpreted(own, 'srgb') || !['unorm', 'srgb'].includes(own.encoding))
    return change;
  return { ...change, format: reinterpreted(own, change.role === 'color' ? 'srgb' : 'unorm')!.name };
}

/** The smallest changes under which the candidate passes. */
export async function findAlternatives(
  given: Record<string, unknown>,
  resolved: Record<string, unknown>,
  passes: (change: Change) => Promise<boolean>,
): Promise<Alternative[]> {
  const [single, ...several] = changesFrom(resolved);
  for (const changes of [[...single, { match: 'conservative' }], ...several]) {
    const found: Alternative[] = [];
    for (const options of changes.map((change) => withFormat(change, given.format))) {
      const words = Object.entries(options).map(([name, value]) => `${name}=${value}`);
      if (await passes(options))
        found.push({ options, message: `it would pass with ${words.join(' and ')}` });
    }
    if (found.length > 0) return found;
  }
  return [];
}
