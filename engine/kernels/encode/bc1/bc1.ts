// BC1, and BC3, which has its colours.

import type { Effort, EncodeStep } from '../../../../core/steps/blocks.ts';
import { widened } from '../../decode/block.ts';
import { pack } from '../../shared/pack.ts';
import { once, type WgslPart } from '../../shared/pass.ts';
import { Bc1Params, Bc3Params, type ColorLimits } from '../../structs.generated.ts';
import { CHANNEL_LIMITS, CHANNEL_PARTS } from '../bc4/bc4.ts';
import type { Encoder } from '../encoder.ts';
import { LINE_PARTS, searchesFrom } from '../lines/line-search.ts';

const COLOR_PARTS: WgslPart[] = [...LINE_PARTS, 'bitCodes', 'fit', 'bc1Colors'];

const search = searchesFrom([-1, -1], [-2, 1], [1, -2], [3, 1], [0, 4], [-2, -3], [0, 1], [4, -2], [2, 3]);

const LIMITS: Record<Effort, ColorLimits & { cost: number }> = {
  fast: { fourEntries: search(1, 2), threeEntries: search(0, 0), cost: 3 },
  normal: { fourEntries: search(8, 1), threeEntries: search(1, 1), cost: 6 },
  best: { fourEntries: search(9, 3, 4), threeEntries: search(6, 2, 2), cost: 16 },
};

/** For each 8-bit value, the two codes whose entry 1 is nearest. Close codes win ties: devices differ least there. */
function flatCodes(bits: number, lastIndex: number): number[] {
  const byEntry: number[] = [];
  for (let apart = 0; apart < 2 ** bits; apart++) {
    for (let low = 0; low + apart < 2 ** bits; low++) {
      for (const [first, second] of [
        [low, low + apart],
        [low + apart, low],
      ]) {
        const [near, far] = [widened(first, bits), widened(second, bits)];
        const entry = Math.round(near + (far - near) / lastIndex);
        byEntry[entry] ??= first | (second << 8);
      }
    }
  }
  return Array.from({ length: 256 }, (_, value) => {
    let miss = 0;
    while (byEntry[value + miss] === undefined) miss = miss > 0 ? -miss : 1 - miss;
    return byEntry[value + miss];
  });
}

/** For three entries and then four, a word for each value: its pair of 5-bit codes below its pair of 6-bit ones. */
const flatTable = once(() =>
  Uint32Array.from(
    [2, 3].flatMap((lastIndex) => {
      const green = flatCodes(6, lastIndex);
      return flatCodes(5, lastIndex).map((pair, value) => pair | (green[value] << 16));
    }),
  ),
);

export function bc1Encoder({ effort }: Pick<EncodeStep, 'effort'>): Encoder {
  const { cost, ...colors } = LIMITS[effort];
  return {
    name: 'encodeBc1',
    wgsl: [...COLOR_PARTS, 'bc1'],
    cost,
    table: flatTable,
    params: (block) => pack(Bc1Params, { block, colors }),
  };
}

export function bc3Encoder({ effort }: Pick<EncodeStep, 'effort'>): Encoder {
  const [colors, alpha] = [LIMITS[effort], CHANNEL_LIMITS[effort]];
  return {
    name: 'encodeBc3',
    wgsl: [...COLOR_PARTS, ...CHANNEL_PARTS, 'bc3'],
    cost: colors.cost + alpha.cost,
    table: flatTable,
    params: (block) => pack(Bc3Params, { block, colors, alpha }),
  };
}
