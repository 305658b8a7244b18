// How a candidate's bytes line up with the steps of a plan.

import { counted } from '../../../core/counted.ts';
import { TexkilnError } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { SourceInfo } from '../../../core/source.ts';
import type { TextureHeader } from '../../../core/texture.ts';
import { writtenFormat, type Plan } from '../../planning/plan.ts';
import { holdsChannelsOf, levelBytes, unlabelled } from '../../run/verification/stored-images.ts';
import { heldFormat, isPicture } from './open.ts';

/** How many whole levels make up this length, if any number does. */
export function rawLevelCount(levels: number[], length: number): number | undefined {
  let total = 0;
  const last = levels.findIndex((bytes) => (total += bytes) === length);
  return last < 0 ? undefined : last + 1;
}

function describe({ width, height, depth, format, levelCount, layers }: TextureHeader): string {
  return `${width}×${height}${depth ? `×${depth}` : ''} ${format} with ${counted(levelCount, 'level')} and ${counted(layers, 'layer')}`;
}

/** `candidate` is a file's header, or the length of raw levels. */
export function checkShape(plan: Plan, candidate: SourceInfo | number): void {
  const written = { ...plan.header!, format: writtenFormat(plan)! };
  if (typeof candidate === 'number') {
    const needed = levelBytes(plan).reduce((sum, bytes) => sum + bytes);
    if (candidate === needed) return;
    throw new TexkilnError(
      'bad-request',
      `the candidate is not a KTX2, DDS, PNG or EXR file, and has ${candidate} bytes where raw levels of ${describe(written)} ` +
        `have ${needed}; give its format, size and levels, and store levels largest first, tightly packed`,
    );
  }
  const held = { ...candidate, format: heldFormat(candidate) };
  const header = FORMATS[held.format].codec ? written : plan.header!;
  const holdsFormat = isPicture(held)
    ? holdsChannelsOf(held.format, header.format)
    : unlabelled(held.format) === unlabelled(header.format);
  if (holdsFormat && describe({ ...held, format: header.format }) === describe(header)) return;
  throw new TexkilnError(
    'bad-request',
    `the candidate is ${describe(held)}, but the job makes ${describe(header)}; ` +
      'give the inputs and options that the candidate was made with',
  );
}
