// What must hold of each block. A check returns what is wrong, if anything is.

import { FORMATS, type Format } from '../../core/formats.ts';
import type { BlockCheck } from '../../core/report.ts';
import { astcBaselineOf } from './astc/baseline.ts';
import { ERROR_COLOR } from './astc/interpolation.ts';
import { baselineOf, type Baseline } from './baseline.ts';
import { encodesAlpha, isCutOut, type Encoding, type Texel } from './block.ts';
import { scaleOf } from './decode.ts';
import { flatError } from './flat.ts';

export interface Trial {
  step: Encoding;
  /** The format of the texels. */
  input: Format;
  texels: Texel[];
  /** The sum of squared errors. BC1's alpha does not count, since the encoder has no say in it. */
  error: number;
  /** Of someone else's block: how many codes the texels that it was made from may be off. */
  tolerance?: number;
}

/** A block may have this many times the baseline's error, which is sometimes small by luck. */
const BASELINE_FACTOR = 2;

/** ASTC has no more weights than this, so in a larger block no texel has an alpha of its own. */
const MAX_WEIGHTS = 64;

function hasWeightPerTexel({ format }: Encoding): boolean {
  return FORMATS[format].blockWidth * FORMATS[format].blockHeight <= MAX_WEIGHTS;
}

function hasBinaryAlpha(texels: Texel[]): boolean {
  return texels.every(({ given }) => given[3] === 0 || given[3] === 255);
}

function checkLegal({ texels }: Trial): string | undefined {
  const illegal = texels.some(({ decoded }) => decoded === ERROR_COLOR);
  return illegal ? 'the block is illegal or HDR, and decodes as the error colour' : undefined;
}

function checkAlpha({ step, texels }: Trial): string | undefined {
  const { codec } = FORMATS[step.format];
  if (codec === 'bc1') {
    const cleared = texels.some((texel) => !isCutOut(step, texel) && texel.decoded[3] === 0);
    return cleared ? 'an opaque texel has the index of black, which decodes as clear' : undefined;
  }
  if (!encodesAlpha(step.format)) return undefined;
  const kept = hasWeightPerTexel(step)
    ? hasBinaryAlpha(texels)
    : texels.every(({ given }) => given[3] === 255);
  if (!kept) return undefined;
  const moved = texels.find(({ given, decoded }) => decoded[3] !== given[3]);
  return moved && `every alpha is 0 or 255, but ${moved.given[3]} decodes as ${moved.decoded[3]}`;
}

function checkThreshold({ step, texels }: Trial): string | undefined {
  const least = step.alphaThreshold;
  if (least === undefined || !hasWeightPerTexel(step)) return undefined;
  const moved = texels.find(({ given, decoded }) => given[3] < least !== decoded[3] < least);
  return moved && `alpha ${moved.given[3]} decodes as ${moved.decoded[3]}, across the threshold of ${least}`;
}

function checkFlat({ step, input, texels, error }: Trial): string | undefined {
  const codec = FORMATS[step.format].codec!;
  if (codec === 'etc2' || codec === 'eac') return undefined;
  const codes = codec === 'bc1' ? texels[0].given.slice(0, 3) : texels[0].given;
  const isSame = (texel: Texel): boolean =>
    !isCutOut(step, texel) && codes.every((code, c) => code === texel.given[c]);
  if (!texels.every(isSame)) return undefined;
  const least = texels.length * flatError(codec, codes, scaleOf(input));
  return error > least
    ? `the flat colour [${codes.join(', ')}] has a squared error of ${error}, where ${least} is possible`
    : undefined;
}

/** It keeps the same promises of alpha as the block. */
function baselineFor({ step, input, texels }: Trial): Baseline {
  const format = FORMATS[step.format];
  if (format.codec !== 'astc' && format.codec !== 'uastc') return baselineOf(step, input, texels);
  const threshold = hasBinaryAlpha(texels) ? 255 : step.alphaThreshold;
  return astcBaselineOf(format, texels, hasWeightPerTexel(step) ? threshold : undefined);
}

function checkBaseline(trial: Trial): string | undefined {
  const { step, texels, error, tolerance = 0 } = trial;
  const baseline = baselineFor(trial);
  // No block saves more bits than it has.
  const traded = (step.lambda ?? 0) * 8 * FORMATS[step.format].bytes;
  const own = BASELINE_FACTOR * baseline.error + baseline.rounding + traded;
  // Distances add, and these errors are squares of distances.
  const moved = tolerance * Math.sqrt(texels.length * texels[0].given.length);
  const allowed = Math.floor(own + moved * (2 * Math.sqrt(own) + moved));
  return error > allowed
    ? `the squared error is ${error}, where a plain encoding has ${baseline.error} and ${allowed} is allowed`
    : undefined;
}

const CHECKS = [
  ['legal', checkLegal],
  ['alpha', checkAlpha],
  ['threshold', checkThreshold],
  ['flat', checkFlat],
  ['baseline', checkBaseline],
] as const;

/** The others are promises of our own encoders. */
const FOR_ANY_ENCODER = CHECKS.filter(([check]) => check === 'threshold' || check === 'baseline');

/** The first check that the block fails. */
export function brokenPromise(trial: Trial): { check: BlockCheck; message: string } | undefined {
  for (const [check, test] of trial.tolerance === undefined ? CHECKS : FOR_ANY_ENCODER) {
    const message = test(trial);
    if (message) return { check, message };
  }
  return undefined;
}
