// The hints of a UASTC block whose weights have changed. `source` has a vector for each decoded texel. `dest` has the
// block's first word, which holds all of its hints, and then the price of a changed byte.

import { dest, params, scratch, source, word } from '../../shared/memory.as';
import { forgetVectors } from '../../shared/vector.as';
import { UastcParams } from '../../structs.as.generated';
import { DECODED } from '../block.as';
import { setTexels } from '../lines/moments.as';
import { eacHints } from './eac-hints.as';
import { etc1HintsLike } from './etc1-hints.as';

function field(first: u32, bits: u32): u32 {
  return (word(dest, 0) >> first) & ((1 << bits) - 1);
}

function setField(first: u32, bits: u32, value: u32): void {
  store<u32>(dest, word(dest, 0) ^ ((field(first, bits) ^ value) << first));
}

export function renewUastcHints(): void {
  const options = changetype<UastcParams>(params);
  let number: u32 = 0;
  while (field(0, options.search.modes[number].prefixBits) !== options.search.modes[number].prefix) number++;
  const mode = options.search.modes[number];
  const allHints = options.layouts[number].allHints;
  const etc1First = mode.prefixBits + 1 + allHints;
  const etc1Bits = 8 + 5 * allHints;

  forgetVectors(scratch);
  memory.copy(DECODED, source, 256);
  setTexels(DECODED);
  // Without BC1's short cuts, a transcoder starts from the texels, which is never much worse.
  setField(mode.prefixBits, 1 + allHints, 0);
  const before = word(dest, 0);
  if (mode.alphaBits > 0) setField(etc1First + etc1Bits, 8, eacHints());
  // A match that starts after EAC's hints gains nothing from those before them.
  const price = word(dest, 0) === before ? word(dest, 1) : 0;
  setField(etc1First, etc1Bits, etc1HintsLike(field(etc1First, etc1Bits), allHints !== 0, price));
}
