// `swizzle` and `combine` on normals. Levels are normalized in R, G and B, so the whole vector must lie there while they
// are made: channels that bring it there move first, and those that store it elsewhere move last.

import { refuse } from '../../../core/errors.ts';
import type { Format } from '../../../core/formats.ts';
import type { ChannelSource } from '../../../core/steps/convert.ts';
import type { MipsJob } from './mips-job.ts';

export interface NormalSwizzle {
  /** The job that makes the chain of whole vectors. */
  job: MipsJob;
  /** Where each channel of a stored level comes from in that chain. */
  stored: ChannelSource[];
}

const CONSTANTS: Record<string, ChannelSource | undefined> = { 0: 'zero', 1: 'one' };

/** What each channel takes: a constant, or an input's channel such as `0.r`. */
function picksOf({ combine = '0.r,0.g,0.b,0.a', swizzle = 'rgba' }: MipsJob): string[] {
  const combined = combine.split(',');
  return swizzle.split('').map((letter) => {
    const channel = 'rgba'.indexOf(letter);
    return channel < 0 ? letter : (combined[channel] ?? (channel === 3 ? '1' : '0'));
  });
}

/** Whether the first `count` channels are different channels of the inputs. */
function startsDistinct(picks: string[], count: number): boolean {
  return new Set(picks.slice(0, count).filter((pick) => !CONSTANTS[pick])).size === count;
}

/** Undefined where moving all channels first gives the right chain. */
export function splitNormalSwizzle(job: MipsJob, { name, channels }: Format): NormalSwizzle | undefined {
  const picks = picksOf(job);
  if (startsDistinct(picks, channels === 2 || job.normalZ === 'rebuild' ? 2 : 3)) {
    const copied = channels === 4 && !CONSTANTS[picks[3]] ? picks.indexOf(picks[3]) : 3;
    return copied < 3 ? { job, stored: [0, 1, 2, copied as ChannelSource] } : undefined;
  }

  // A swizzle that takes a component out of alpha reads such a map. Any other writes one.
  const first = job.swizzle?.slice(0, 3).includes('a') ? job : { ...job, swizzle: undefined };
  const vector = picksOf(first);
  const stored = picks.map((pick) => CONSTANTS[pick] ?? (vector.indexOf(pick) as ChannelSource));
  if (!startsDistinct(vector, 2) || (channels === 2 && stored.slice(0, 2).includes(2)))
    refuse(
      'these channels make no normal; put X and Y first, as swizzle=ag01 or combine=0.r,1.r does, and store them elsewhere only with swizzle, or use role=data',
    );
  const normalZ = startsDistinct(vector, 3) ? job.normalZ : 'rebuild';
  return { job: { ...first, format: name, normalZ }, stored };
}

/** Where x, y and z lie once a level's channels are `stored`. Undefined if x or y is not kept. */
export function normalChannelsOf(stored: ChannelSource[] = [0, 1, 2]): number[] | undefined {
  const [x, y, z] = ([0, 1, 2] as const).map((axis) => stored.indexOf(axis));
  if (x < 0 || y < 0) return undefined;
  return z < 0 ? [x, y] : [x, y, z];
}
