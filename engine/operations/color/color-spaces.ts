// Which colour space a source is in, and which one a job asks for.

import { TRANSFERS } from '../../../core/color/curve.ts';
import {
  CHROMATICITIES,
  spaceOf,
  SPACES,
  type ColorSpace,
  type SpaceName,
} from '../../../core/color/space.ts';
import { refuse, TexkilnError } from '../../../core/errors.ts';
import { FORMATS, isFloat } from '../../../core/formats.ts';
import { isSrgb, parseProfile } from '../../../core/icc/profile.ts';
import type { SourceInfo } from '../../../core/source.ts';

export interface ChosenSpace {
  space: ColorSpace;
  /** For the recipe: a space's name, `part`, `embedded` or `tags`. */
  origin: string;
  /** The curves of a profile or of a file's tags apply to floats too. In a named space floats are linear. */
  encodesFloats: boolean;
}

function profileSpace(bytes: Uint8Array, label: string, remedy: string): ColorSpace {
  const profile = parseProfile(bytes);
  if (profile.kind === 'matrix') return profile.space;
  throw new TexkilnError(
    profile.kind === 'broken' ? 'broken-file' : 'unsupported-file',
    `the ${label} ICC profile cannot be used: ${profile.reason}; ${remedy}`,
  );
}

export function namedSpace(name: SpaceName): ChosenSpace {
  return { space: SPACES[name], origin: name, encodesFloats: false };
}

/** The space that an option names or a part holds, if the job gives either. */
export function givenSpace(
  option: 'from' | 'to',
  name: SpaceName | undefined,
  part: Uint8Array | undefined,
): ChosenSpace | undefined {
  if (!part) return name && namedSpace(name);
  if (name)
    refuse(
      `${option}=${name} and a profile in the part named ${option} were both given; give one of the two`,
    );
  const space = profileSpace(part, `"${option}"`, 'give a matrix/TRC profile or a named space');
  return { space, origin: 'part', encodesFloats: true };
}

/** The vendors' sRGB profiles differ in their last digits, and all mean sRGB. */
function embeddedSpace(icc: Uint8Array, remedy: string): ChosenSpace {
  const space = profileSpace(icc, 'embedded', remedy);
  return isSrgb(space) ? namedSpace('srgb') : { space, origin: 'embedded', encodesFloats: true };
}

/** What the file says of itself, and sRGB where it says nothing. */
export function ownSpace(
  { space, icc, primaries, taggedTransfer, format }: SourceInfo,
  remedy = 'name the space of its values, such as from=srgb',
): ChosenSpace {
  if (space) return { space, origin: 'tags', encodesFloats: true };
  if (icc) return embeddedSpace(icc, remedy);
  if (taggedTransfer === 'other') {
    throw new TexkilnError(
      'unsupported-file',
      `the file is tagged with a colour space that cannot be converted, such as PQ or HLG; ${remedy}`,
    );
  }
  const own = FORMATS[format];
  const linear = isFloat(own) || (taggedTransfer === 'linear' && own.encoding !== 'srgb');
  if (primaries === 'bt709' || primaries === 'unspecified')
    return namedSpace(linear ? 'srgb-linear' : 'srgb');
  const tagged = spaceOf(CHROMATICITIES[primaries], linear ? TRANSFERS.linear : TRANSFERS.srgb);
  return { space: tagged, origin: 'tags', encodesFloats: false };
}
