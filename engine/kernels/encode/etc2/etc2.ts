import { FORMATS } from '../../../../core/formats.ts';
import type { Effort, EncodeStep } from '../../../../core/steps/blocks.ts';
import { EAC_MODIFIERS } from '../../decode/eac.ts';
import { DISTANCES, LARGE_MODIFIERS, SMALL_MODIFIERS } from '../../decode/etc2.ts';
import { pack } from '../../shared/pack.ts';
import { Etc2Params, type EacLimits, type Etc2Limits } from '../../structs.generated.ts';
import type { Encoder } from '../encoder.ts';

/** Each `cost` is as `Pass.cost`. */
const COLOR_LIMITS: Record<Effort, Etc2Limits & { cost: number }> = {
  fast: { shifts: 0, splits: 1, cost: 11 },
  normal: { shifts: 2, splits: 4, cost: 33 },
  best: { shifts: 6, splits: 4, cost: 70 },
};
const CHANNEL_LIMITS: Record<Effort, EacLimits & { cost: number }> = {
  fast: { multipliers: 0, bases: 1, cost: 11 },
  normal: { multipliers: 0, bases: 2, cost: 17 },
  best: { multipliers: 1, bases: 4, cost: 45 },
};

/** In the order of their indices. */
const MODIFIERS = new Uint32Array([
  ...SMALL_MODIFIERS.flatMap((small, row) => [small, LARGE_MODIFIERS[row], -small, -LARGE_MODIFIERS[row]]),
  ...DISTANCES.flatMap((distance) => [0, distance, 0, -distance]),
  ...DISTANCES.flatMap((distance) => [distance, -distance, distance, -distance]),
  ...EAC_MODIFIERS,
]);

const modifierTable = (): Uint32Array => MODIFIERS;

/** Of ETC2 and EAC. */
export function etc2Encoder({ format, effort }: Pick<EncodeStep, 'format' | 'effort'>): Encoder {
  const [colors, channel] = [COLOR_LIMITS[effort], CHANNEL_LIMITS[effort]];
  const { codec, bytes } = FORMATS[format];
  return {
    name: 'encodeEtc2',
    wgsl: ['etc2Color', 'eac', 'etc2'],
    cost: (codec === 'etc2' ? colors : channel).cost + (bytes > 8 ? channel.cost : 0),
    table: modifierTable,
    params: (block) => pack(Etc2Params, { block, colors, channel, blockBytes: bytes }),
  };
}
