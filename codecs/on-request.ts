// Colour tags that only a job that converts colour takes up. Any other job gets the stored values and a warning.

import type { ColorSpace } from '../core/color/space.ts';
import type { Warning } from '../core/errors.ts';
import type { Revision } from '../core/revisions.ts';
import type { SourceInfo } from '../core/source.ts';
import type { ReadOptions } from './codec.ts';

/** `what` follows "the file". */
export function iccIgnored(what: string): Warning {
  return {
    code: 'icc-ignored',
    message: `the file ${what}; its stored values are used as they are; give icc=convert for sRGB, or icc=ignore`,
  };
}

export function spaceOnRequest(
  space: ColorSpace,
  what: string,
  revision: Revision,
  { profile }: ReadOptions,
): Partial<Pick<SourceInfo, 'space' | 'revisions' | 'warnings'>> {
  return profile === 'apply' ? { space, revisions: [revision] } : { warnings: [iccIgnored(what)] };
}
