// An `rdo` step, on one strip. search.ts has the method.
//
// Decoded errors are whole numbers. All else that decides a block comes from +, −, ×, ÷ and square roots, which
// JavaScript rounds in one way on every machine.

import { viewOf } from '../../../codecs/file-bytes.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { RdoCodec, RdoStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import type { Image } from '../../../core/texture.ts';
import { lossesOf } from '../encode/losses.ts';
import { codesOf, codeUnit } from './codes.ts';
import { PARTS, type Part } from './parts.ts';
import { Search, type RenewHints } from './search.ts';
import { Target } from './target.ts';

/** Errors show most where there is no detail to hide them. A block with next to none gets this share of λ. */
const SMOOTH_SHARE = 1 / 16;
/** A block whose channels have this variance, in 8-bit codes, is halfway from that share to all of λ. */
const HALF_SMOOTH_VARIANCE = 32;

function shareOfLambda(variance: number): number {
  return (variance + SMOOTH_SHARE * HALF_SMOOTH_VARIANCE) / (variance + HALF_SMOOTH_VARIANCE);
}

function decodeStrip({ format, width, height }: RdoStep, file: DataView, parts: Part[]): Int32Array {
  const { blockWidth, blockHeight, bytes } = FORMATS[format];
  const [strip, block] = [new Int32Array(4 * width * height), new Int32Array(4 * blockWidth * blockHeight)];
  for (let top = 0, at = 0; top < height; top += blockHeight) {
    for (let left = 0; left < width; left += blockWidth, at += bytes) {
      const length = 4 * Math.min(blockWidth, width - left);
      for (const { offset, decode } of parts) {
        decode(file, at + offset, block);
        for (let y = 0; y < Math.min(blockHeight, height - top); y++) {
          const row = 4 * ((top + y) * width + left);
          for (let code = 0; code < length; code++) strip[row + code] += block[4 * y * blockWidth + code];
        }
      }
    }
  }
  return strip;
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
  return { ...counts, ...lossesOf(step, input, codes, decodeStrip(step, file, parts)) };
}
