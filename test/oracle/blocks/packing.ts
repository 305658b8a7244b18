// Blocks written field by field.

import type { PlainBlock } from '../../../oracle/blocks/astc/baseline.ts';
import { blockModeOf } from '../../../oracle/blocks/astc/block-mode.ts';
import { endpointRange, readSequence, sequenceBits } from '../../../oracle/blocks/astc/integer-sequence.ts';
import { ENDPOINT_VALUES, WEIGHTS } from '../../../oracle/blocks/astc/ranges.ts';

/** The bytes of `[value, bits]` fields, lowest bit first. */
export function packed(...fields: number[][]): Uint8Array {
  const bits = fields.flatMap(([value, count]) =>
    Array.from({ length: count }, (_, bit) => (value >> bit) & 1),
  );
  return new Uint8Array(bits.length / 8).map((_, at) =>
    bits.slice(8 * at, 8 * at + 8).reduce((byte, bit, place) => byte | (bit << place)),
  );
}

export function repeated<Item>(item: Item, count: number): Item[] {
  return Array.from({ length: count }, () => item);
}

/** An ASTC block of one colour, given as four 16-bit values. */
export function voidExtent(color: number[], extent = repeated(8191, 4), flags = 0b110): Uint8Array {
  const fields = [...extent.map((edge) => [edge, 13]), ...color.map((value) => [value, 16])];
  return packed([0x1fc, 9], [flags, 3], ...fields);
}

/** An integer sequence's fields. The shared bits of a group are found by trying each, and may be cut short. */
function sequence(integers: number[], range): number[][] {
  const pieces = { 1: [0], 3: [2, 2, 1, 2, 1], 5: [3, 2, 2] }[range.base]!;
  if (integers.length === 0) return [];
  const group = integers.slice(0, pieces.length);
  for (let shared = 0; ; shared++) {
    let rest = shared;
    const fields = group.flatMap((integer, at) => {
      const piece = rest % 2 ** pieces[at];
      rest >>= pieces[at];
      return [
        [integer % 2 ** range.bits, range.bits],
        [piece, pieces[at]],
      ];
    });
    let next = 0;
    if (readSequence(() => fields[next++][0], group.length, range).join() === group.join())
      return [...fields, ...sequence(integers.slice(pieces.length), range)];
  }
}

const BLOCK_MODES = Array.from({ length: 2048 }, (_, mode) => blockModeOf(mode));

/** One partition with direct RGBA endpoints, and the fewest weight bits that hold its weights. */
export function astcBlock({ endpoints, grid, weights }: PlainBlock): Uint8Array {
  const holds = (levels) => weights.every((weight) => WEIGHTS[levels].includes(weight));
  const modeWith = (levels) =>
    BLOCK_MODES.findIndex(
      (mode) => mode?.planes === 1 && mode.grid.join() === grid.join() && mode.range.levels === levels,
    );
  const levels = [2, 4].find((each) => holds(each) && modeWith(each) >= 0)!;
  const { weightBits } = BLOCK_MODES[modeWith(levels)]!;
  const range = endpointRange(8, 111 - weightBits)!;
  const integers = [0, 1, 2, 3].flatMap((c) =>
    endpoints.map((color) => ENDPOINT_VALUES[range.levels].indexOf(color[c])),
  );
  if (integers.includes(-1)) throw new Error(`${range.levels} levels do not hold these endpoints`);
  const bits = weights
    .map((weight) => WEIGHTS[levels].indexOf(weight))
    .flatMap((integer) => (levels === 2 ? [integer] : [integer, integer >> 1]));
  return packed(
    [modeWith(levels), 11],
    [0, 2],
    [12, 4],
    ...sequence(integers, range),
    [0, 111 - weightBits - sequenceBits(8, range)],
    ...bits.toReversed().map((bit) => [bit, 1]),
  );
}
