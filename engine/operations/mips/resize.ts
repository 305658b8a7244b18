import { FORMATS, isFloat, isInteger, plainFormat, type Format } from '../../../core/formats.ts';
import type { Step } from '../../../core/steps/step.ts';
import type { Extent, Size } from '../../../core/texture.ts';
import type { Read } from '../../planning/conversion.ts';
import { resampled, type ResampleRule } from './chain.ts';

/** The most that one step shrinks an axis, which bounds the taps that one GPU invocation reads. */
const MAX_AREA_RATIO = 64;
export const MAX_FILTER_RATIO = 8;

export function sameSize(a: Extent, b: Extent): boolean {
  return a.width === b.width && a.height === b.height && a.depth === b.depth;
}

/** A format to resize in that is no coarser than the source or the result, so that only the last rounding counts. */
export function workingFormat({ step, srgb }: Read, target: Format): Format {
  const own = FORMATS[step.format];
  const sameCodes =
    own.encoding === target.encoding && own.bits[0] === target.bits[0] && srgb === (own.encoding === 'srgb');
  if (sameCodes || isInteger(target)) return target;
  if (isFloat(own) || isFloat(target)) return plainFormat('float', 32, target.channels);
  return isInteger(own)
    ? target
    : plainFormat(target.encoding === 'snorm' ? 'snorm' : 'unorm', 16, target.channels);
}

/**
 * A larger ratio first shrinks by area to a whole multiple of the size. Its cells nest in the final ones, so
 * folds are unchanged by that, and area means only by rounding.
 */
export function resized(input: Step, size: Size, rule: ResampleRule): Step {
  if (sameSize(input, size)) return input;
  const limit = rule.filter === 'area' ? MAX_AREA_RATIO : MAX_FILTER_RATIO;
  const between = {
    width: Math.min(input.width, size.width * limit),
    height: Math.min(input.height, size.height * limit),
  };
  return resampled(resized(input, between, { ...rule, filter: 'area' }), size, rule);
}
