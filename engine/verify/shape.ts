// How a candidate's bytes line up with the steps of a plan.

import { TexkilnError } from '../../core/errors.ts';
import { FORMATS, reinterpreted, type FormatName } from '../../core/formats.ts';
import type { TextureHeader } from '../../core/texture.ts';
import type { Plan } from '../planning/plan.ts';
import { levelBytes } from '../run/verification/stored-images.ts';

/** How many whole levels make up this length, if any number does. */
export function rawLevelCount(levels: number[], length: number): number | undefined {
  let total = 0;
  const last = levels.findIndex((bytes) => (total += bytes) === length);
  return last < 0 ? undefined : last + 1;
}

function describe({ width, height, depth, format, levelCount, layers }: TextureHeader): string {
  const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;
  return `${width}×${height}${depth ? `×${depth}` : ''} ${format} with ${count(levelCount, 'level')} and ${count(layers, 'layer')}`;
}

/** An sRGB format and its plain twin hold the same codes. */
function unlabelled(format: FormatName): FormatName {
  return FORMATS[format].encoding === 'srgb' ? reinterpreted(FORMATS[format], 'unorm')!.name : format;
}

/** `candidate` is a KTX2 file's header, or the length of raw levels. */
export function checkShape(plan: Plan, candidate: TextureHeader | number): void {
  const header = plan.header!;
  if (typeof candidate === 'number') {
    const needed = levelBytes(plan).reduce((sum, bytes) => sum + bytes);
    if (candidate === needed) return;
    throw new TexkilnError(
      'bad-request',
      `the candidate is not a KTX2 file, and has ${candidate} bytes where raw levels of ${describe(header)} ` +
        `have ${needed}; give its format, size and levels, and store levels largest first, tightly packed`,
    );
  }
  const [given, made] = [candidate, header].map((shape) =>
    describe({ ...shape, format: unlabelled(shape.format) }),
  );
  if (given === made) return;
  throw new TexkilnError(
    'bad-request',
    `the candidate is ${describe(candidate)}, but the job makes ${describe(header)}; ` +
      'give the inputs and options that the candidate was made with',
  );
}
