import { FORMATS } from '../../../../core/formats.ts';
import type { Effort, EncodeStep } from '../../../../core/steps/blocks.ts';
import { pack } from '../../shared/pack.ts';
import type { WgslPart } from '../../shared/pass.ts';
import { Bc4Params, type ChannelLimits } from '../../structs.generated.ts';
import type { Encoder } from '../encoder.ts';

/** They define `encode_channel` and `decode_channel`. */
export const CHANNEL_PARTS: WgslPart[] = ['bc4Ramp', 'bc4Search'];

/** `cost` is that of one channel, as `Pass.cost`. */
export const CHANNEL_LIMITS: Record<Effort, ChannelLimits & { cost: number }> = {
  fast: { starts: [2, 0], spacing: 9, margins: 1, moves: 0, cost: 2 },
  normal: { starts: [3, 1], spacing: 8, margins: 2, moves: 1, cost: 4 },
  best: { starts: [6, 4], spacing: 6, margins: 3, moves: 4, cost: 10 },
};

/** Of BC4 and BC5. */
export function bc4Encoder({ format, effort }: Pick<EncodeStep, 'format' | 'effort'>): Encoder {
  const { cost, ...limits } = CHANNEL_LIMITS[effort];
  return {
    name: 'encodeBc4',
    wgsl: [...CHANNEL_PARTS, 'bc4'],
    cost: cost * FORMATS[format].channels,
    params: (block) => pack(Bc4Params, { block, limits }),
  };
}
