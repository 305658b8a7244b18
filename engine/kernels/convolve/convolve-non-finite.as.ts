// Overwrites each finished sum that took a NaN or an Inf. Those are rare, so each goes to the sums that it reaches.

import { lookUp, params, source, word } from '../shared/memory.as';
import { ConvolveParams } from '../structs.as.generated';
import { columnStart, destRow, rowStart, windowHeight, windowWidth } from './convolve-window.as';

const SIGN: u32 = 0x80000000;
const INFINITY: u32 = 0x7f800000;
const QUIET_NAN: u32 = 0x7fc00000;

export function isNonFinite(bits: u32): bool {
  return (bits & INFINITY) === INFINITY;
}

/** `term` is NaN or Inf. */
function addNonFinite(sum: u32, term: u32): u32 {
  const opposed = isNonFinite(sum) && sum !== term;
  return opposed || (term & ~SIGN) > INFINITY ? QUIET_NAN : term;
}

/** From the window's texel (x, y). */
function spread(options: ConvolveParams, bits: u32, x: i32, y: i32, channel: u32): void {
  const height = <i32>options.kernelSize.y;
  const left = max(x + 1 - <i32>options.kernelSize.x, 0);
  const right = min(x, <i32>options.size.x - 1);
  for (let row = max(y + 1 - height, 0); row <= min(y, <i32>options.size.y - 1); row++) {
    const sums = destRow(options, row) + 4 * channel;
    for (let column = left; column <= right; column++) {
      const weight = lookUp((x - column) * height + y - row);
      const at = sums + 4 * column * options.channels;
      if (weight & ~SIGN) store<u32>(at, addNonFinite(load<u32>(at), bits ^ (weight & SIGN)));
    }
  }
}

function markRow(options: ConvolveParams, y: u32, row: u32): void {
  for (let x: u32 = 0; x < windowWidth(options); x++) {
    const column = columnStart(options, x);
    for (let channel: u32 = 0; column >= 0 && channel < options.channels; channel++) {
      const bits = word(source, row + column + channel);
      if (isNonFinite(bits)) spread(options, bits, x, y, channel);
    }
  }
}

export function convolveNonFinite(): void {
  const options = changetype<ConvolveParams>(params);
  for (let y: u32 = 0; y < windowHeight(options); y++) {
    if (rowStart(options, y) >= 0) markRow(options, y, rowStart(options, y));
  }
}
