import { refuse } from '../../../core/errors.ts';
import { FORMATS, isFloat, isInteger, isSigned, plainFormat, type Format } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { ConvolutionKernel } from '../../../core/steps/convolve.ts';
import { emptyCounts } from '../../../core/steps/counts.ts';
import type { Step } from '../../../core/steps/step.ts';
import { planAlpha, type AlphaPlan } from '../../planning/alpha/alpha.ts';
import {
  asRead,
  converted,
  defaultFormat,
  ownChannels,
  readSource,
  transferWarnings,
  type Changes,
  type Read,
} from '../../planning/conversion.ts';
import { countsOf, countWarnings } from '../../planning/counts.ts';
import { outputFormat, planOutput } from '../../planning/output.ts';
import { droppedLevels, unused, type Operands, type Plan } from '../../planning/plan.ts';
import { defaultRole, doubtAboutCurve, doubtAboutRole, keptColor } from '../../planning/role.ts';
import { resolveKernel } from './convolve-kernel.ts';
import { chooseStrategy, convolved } from './convolve-strategy.ts';

type AlphaChange = Changes['alpha'];

/** What is done to colour before and after. It is convolved premultiplied if it comes so, or is weighted. */
function alphaChanges({ alpha, inputAlpha, outputAlpha }: AlphaPlan['options']): [AlphaChange, AlphaChange] {
  const working = alpha === 'weighted' ? 'premultiplied' : inputAlpha;
  const change = (from: string, to: string): AlphaChange => {
    if (from === to) return 'keep';
    return to === 'premultiplied' ? 'premultiply' : 'unpremultiply';
  };
  return [change(inputAlpha, working), change(working, outputAlpha)];
}

/** Between a normalized format and an integer one codes are kept, and floats alone would lose that meaning. */
function keepingCodes(read: Read, from: Format, to: Format): Read {
  if (isFloat(from) || isFloat(to) || isInteger(from) === isInteger(to)) return read;
  const encoding = isSigned(to) ? 'sint' : 'uint';
  return asRead(converted(read, plainFormat(encoding, 32, from.channels)));
}

/** A mean of values that `to` holds leaves its range only by a rounding error, which is worth no warning. */
function staysInRange({ weights }: ConvolutionKernel, from: Format, to: Format): boolean {
  const unit = from.encoding === 'unorm' || from.encoding === 'srgb';
  const holds = from === to || (unit && !isInteger(to));
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += weights[at] >= 0 ? weights[at] : Infinity;
  return holds && sum <= 1 + 2 ** -20;
}

/** Normals are convolved as data, so nothing maps 0 to 1 onto −1 to 1. */
function checkNormalRange(from: Format, to: Format): void {
  if ((from.encoding === 'snorm') === (to.encoding === 'snorm')) return;
  refuse(
    `convolve cannot recode normals from ${from.name} to ${to.name}; keep the format, and follow it with mips or pack`,
  );
}

export function planConvolve(job: JobOf<'convolve'>, { sources: [source], files }: Operands): Plan {
  const { wrap = 'zero', nonFinite = 'clamp' } = job;
  const { kernel, recorded } = resolveKernel(job.kernel, files.kernel);
  const role = job.role ?? defaultRole(source, job.format && FORMATS[job.format]);
  const read = readSource(source, role);
  const own = FORMATS[read.step.format];
  const format = outputFormat(job, defaultFormat(read), role);
  if (role === 'normal') checkNormalRange(own, format);
  const alpha = planAlpha({ ...job, alpha: job.alpha ?? 'independent' }, source, role, format);
  const opaque = !source.hasAlpha || alpha.opaque;
  const [before, after] = opaque ? [] : alphaChanges(alpha.options);

  const finite = nonFinite !== 'keep' || !isFloat(own);
  const convolution = { kernel, wrap, finite };
  const onlySums = job.backend === 'reference';
  const strategy = onlySums ? 'direct' : chooseStrategy(job.strategy ?? 'auto', convolution);

  const floats = plainFormat('float', 32, own.channels);
  const first = converted(isInteger(format) ? keepingCodes(read, own, format) : read, floats, {
    alpha: before,
    makeFinite: nonFinite !== 'keep',
  });
  const sums = asRead(convolved(first, convolution, strategy));
  const result = isInteger(own) ? keepingCodes(sums, own, format) : sums;
  const last = converted(result, format, {
    channels: opaque ? ownChannels(floats).with(3, 'one') : undefined,
    alpha: after,
  });

  const output = planOutput(
    job,
    [last],
    { ...source, premultiplied: alpha.premultiplied },
    keptColor(source, role, format),
  );
  // A step that an earlier operation of a pipeline made has reported its own counts.
  const conversions: Step[] = [first, result.step, last].filter((step) => step !== read.step);
  return {
    ...output,
    recipe: 'texkiln.convolve/1',
    normalChannels: role === 'normal' && own.channels > 1 ? [0, 1, 2].slice(0, own.channels) : undefined,
    options: {
      kernel: recorded,
      wrap,
      strategy,
      role,
      format: format.name,
      ...alpha.options,
      nonFinite,
      ...output.options,
    },
    warnings: [
      ...transferWarnings(read, format),
      ...(job.role ? [] : doubtAboutCurve(source)),
      ...droppedLevels(source, 'convolved'),
      ...(onlySums && job.strategy === 'fft'
        ? unused(job, ['strategy'], 'backend=reference has no FFT')
        : []),
      ...output.warnings,
    ],
    conclude({ firstImage, countsByStep }) {
      const guessed = job.role === undefined && role === defaultRole(source, undefined);
      const all = countsOf(countsByStep, conversions);
      // Kept NaN and Inf would be counted again once they have spread.
      const found = conversions.includes(first) ? (countsByStep.get(first) ?? emptyCounts()) : all;
      const counts = { ...found, clamped: staysInRange(kernel, own, format) ? 0 : all.clamped };
      return {
        warnings: [
          ...(guessed ? doubtAboutRole(role, source, firstImage) : []),
          ...countWarnings(counts, format, nonFinite, job),
        ],
        figures: { strategy },
      };
    },
  };
}
