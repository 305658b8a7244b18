// The tables of etc1-hints.wgsl and eac-hints.wgsl, from the Khronos Data Format Specification.

import { EAC_MODIFIERS } from '../../decode/eac.ts';
import { LARGE_MODIFIERS, SMALL_MODIFIERS } from '../../decode/etc2.ts';

/** What each bias adds to the R, G and B codes of the two subblocks: 1 or −1 by its sign, or −2 for `=`. */
const BIASES = `
  ---,--- 0--,0-- -00,000 -0-,-0- 00-,00- 0-0,000 00-,000 +00,000
  000,00+ --0,--0 ===,=== 0+0,000 -00,-00 000,000 +00,+00 00+,000
  0+0,0+0 ++0,++0 000,-00 000,0-0 000,00- 000,+00 00+,00+ +0+,+0+
  000,0+0 0++,0++ +++,+++ ---,000 +++,--- 000,+++ 000,--- +++,000`;

/** A word for each bias and subblock, with 2 more than each channel's addend in its byte. */
export function biasTable(): Uint32Array {
  const subblocks = BIASES.trim().split(/[\s,]+/);
  const bytes = subblocks.flatMap((signs) => `${signs}0`.split('').map((sign) => '=-0+'.indexOf(sign)));
  return new Uint32Array(Uint8Array.from(bytes).buffer);
}

/** The four modifiers of each of ETC1's tables, in rising order. */
export function etc1ModifierTable(): Int32Array {
  return Int32Array.from(
    SMALL_MODIFIERS.flatMap((small, row) => [-LARGE_MODIFIERS[row], -small, small, LARGE_MODIFIERS[row]]),
  );
}

/** The eight modifiers of each of EAC's tables. The last is the greatest, and its complement is the least. */
export function eacModifierTable(): Int32Array {
  return Int32Array.from(EAC_MODIFIERS);
}
