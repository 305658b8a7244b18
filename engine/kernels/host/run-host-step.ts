import type { DecodeStep, RdoStep } from '../../../core/steps/blocks.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { ClampStep, HostStep } from '../../../core/steps/host.ts';
import type { Image } from '../../../core/texture.ts';
import { decodeBlocks } from '../decode/decode.ts';
import { crop, paste } from './boxes.ts';
import { clampLuminance } from './clamp.ts';
import { count, covered, keepCoverage } from './coverage.ts';
import { sh1 } from './harmonics.ts';
import { arrange, bleed, merge } from './moves.ts';
import { widenRoughness } from './roughness.ts';

function imageOf(step: Exclude<HostStep, DecodeStep | ClampStep | RdoStep>, inputs: Image[]): Image {
  switch (step.kind) {
    case 'arrange':
      return arrange(step, inputs);
    case 'merge':
      return merge(step, inputs);
    case 'crop':
      return crop(step, inputs);
    case 'paste':
      return paste(step, inputs);
    case 'bleed':
      return bleed(step, inputs);
    case 'count':
      return count(step, inputs);
    case 'coverage':
      return keepCoverage(step, inputs);
    case 'sh1':
      return sh1(step, inputs);
    case 'roughness':
      return widenRoughness(step, inputs);
  }
}

/** Runs on a worker thread, on inputs that are its own. */
export async function runHostStep(
  step: Exclude<HostStep, RdoStep>,
  inputs: Image[],
): Promise<[Image, Counts]> {
  if (step.kind === 'decode') return [await decodeBlocks(inputs[0]), emptyCounts()];
  if (step.kind === 'clamp') return clampLuminance(step, inputs);
  const image = imageOf(step, inputs);
  if (step.kind === 'count')
    return [image, { ...emptyCounts(), covered: new Uint32Array(image.data.buffer)[0] }];
  return [
    image,
    step.kind === 'coverage' ? { ...emptyCounts(), covered: covered(image, step.cutoff) } : emptyCounts(),
  ];
}
