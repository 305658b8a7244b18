// An `rdo` step, on one strip. search.ts has the method.
//
// Decoded errors are whole numbers. All else that decides a block comes from +, −, ×, ÷ and square roots, which
// JavaScript rounds in one way on every machine.

import { viewOf } from '../../../codecs/file-bytes.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { RdoCodec, RdoStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import type { Image } from '../../../core/texture.ts';
import { codesOf, codeUnit } from './codes.ts';
import { lossesOf } from './losses.ts';
import { PARTS } from './parts.ts';
import { Search, type RenewHints } from './search.ts';
import { Target } from './target.ts';

/** Errors show most where there is no detail to hide them. A block with next to none gets this share of λ. */
const SMOOTH_SHARE = 1 / 16;
/** A block whose channels have this variance, in 8-bit codes, is halfway from that share to all of λ. */
const HALF_SMOOTH_VARIANCE = 32;

function shareOfLambda(variance: number): number {
  return (variance + SMOOTH_SHARE * HALF_SMOOTH_VARIANCE) / (variance + HALF_SMOOTH_VARIANCE);
}

/** Changes `blocks` in place. It blocks, so call it on a worker thread. */
export function optimizeStrip(step: RdoStep, texels: Image, blocks: Image, renewHints: RenewHints): Counts {
  const [format, input, file] = [FORMATS[step.format], FORMATS[texels.format], viewOf(blocks.data)];
  const [codes, counts] = codesOf(texels, format);
  const parts = PARTS[format.codec as RdoCodec](format, input);
  const unit = codeUnit(input);
  for (const part of parts) {
    const target = new Target(step, codes, part);
    const count = file.byteLength / format.bytes;
    const search = new Search(
      step,
      file,
      part,
      target,
      count,
      format.codec === 'uastc' ? renewHints : undefined,
    );
    const channels = Math.min(part.channels[1] - part.channels[0], 3);
    for (let top = 0, at = part.offset; top < step.height; top += format.blockHeight) {
      for (let left = 0; left < step.width; left += format.blockWidth, at += format.bytes) {
        target.load(left, top);
        search.optimize(at, step.lambda * shareOfLambda(target.variance / (channels * unit * unit)));
      }
    }
  }
  return { ...counts, ...lossesOf(step, input, codes, file, parts) };
}
