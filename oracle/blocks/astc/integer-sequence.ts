// Integer sequence encoding. Five trits share 8 bits and three quints 7, which are stored in pieces between the plain bits.

import { field, type BitReader } from '../bits.ts';
import { ENDPOINT_RANGES, type Range } from './ranges.ts';

/** Two bits, of which 3 counts as 2. */
function lowTrit(pair: number): number {
  return Math.min(pair, 2);
}

function firstTrits(code: number): number[] {
  if (field(code, 1, 0) === 3) return [lowTrit(field(code, 3, 2)), field(code, 4), 2];
  if (field(code, 3, 2) === 3) return [field(code, 1, 0), 2, 2];
  return [field(code, 1, 0), field(code, 3, 2), field(code, 4)];
}

function tritsOf(packed: number): number[] {
  if (field(packed, 4, 2) === 7) return [...firstTrits(4 * field(packed, 7, 5) + field(packed, 1, 0)), 2, 2];
  const last = field(packed, 6, 5) === 3 ? [field(packed, 7), 2] : [field(packed, 6, 5), field(packed, 7)];
  return [...firstTrits(field(packed, 4, 0)), ...last];
}

function firstQuints(high: number, low: number): number[] {
  return low === 5 ? [high, 4] : [low, high];
}

function quintsOf(packed: number): number[] {
  const [top, middle, lowest] = [field(packed, 6, 5), field(packed, 4, 3), field(packed, 0)];
  if (field(packed, 2, 1) !== 3) return [...firstQuints(middle, field(packed, 2, 0)), top];
  if (top === 0) return [4, 4, lowest ? 4 : middle];
  return [...firstQuints(middle, 2 * (3 - top) + lowest), 4];
}

/** By base: how many of a group's shared bits follow each integer, and the digits that those bits stand for. */
const GROUPS = {
  1: { pieces: [0], digits: [[0]] },
  3: { pieces: [2, 2, 1, 2, 1], digits: Array.from({ length: 256 }, (_, packed) => tritsOf(packed)) },
  5: { pieces: [3, 2, 2], digits: Array.from({ length: 128 }, (_, packed) => quintsOf(packed)) },
};

export function sequenceBits(count: number, { base, bits }: Range): number {
  return (
    count * bits + (base === 3 ? Math.ceil((8 * count) / 5) : base === 5 ? Math.ceil((7 * count) / 3) : 0)
  );
}

/** Endpoints take the finest range in which `count` values fit in `bits`. */
export function endpointRange(count: number, bits: number): Range | undefined {
  return ENDPOINT_RANGES.findLast((range) => sequenceBits(count, range) <= bits);
}

/** A last group that is cut short has zeros for the rest of its shared bits. */
export function readSequence(read: BitReader, count: number, { base, bits }: Range): number[] {
  const { pieces, digits } = GROUPS[base];
  const integers: number[] = [];
  for (let first = 0; first < count; first += pieces.length) {
    const size = Math.min(pieces.length, count - first);
    let packed = 0;
    for (let at = 0, shift = 0; at < size; shift += pieces[at++]) {
      integers.push(read(bits));
      packed |= read(pieces[at]) << shift;
    }
    for (let at = 0; at < size; at++) integers[first + at] |= digits[packed][at] << bits;
  }
  return integers;
}
