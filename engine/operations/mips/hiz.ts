import { refuse, TexkilnError } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import { resolveSize } from '../../../core/sizes.ts';
import { extendChain, levelCountFor } from './chain.ts';
import { converted, readSource } from '../../planning/conversion.ts';
import { checkFold, givenReduction, hizRule, outward, outwardWarnings, roundsOutward } from './folds.ts';
import { outputFormat, planOutput } from '../../planning/output.ts';
import { noEffect, unused, type Operands, type Plan } from '../../planning/plan.ts';
import { resized } from './resize.ts';
import { countsOf } from '../../planning/counts.ts';

export function planHiz(job: JobOf<'hiz'>, { sources: [source] }: Operands): Plan {
  const { size = 'same', nonFinite = 'clamp' } = job;
  const reduction = givenReduction(job);
  if (!reduction)
    refuse(
      'hiz needs depth=standard (far is 1), depth=reversed (far is 0) or reduction=min, max or minmax: a wrong guess would cull visible objects',
    );
  const format = outputFormat(job, FORMATS[reduction === 'minmax' ? 'rg32float' : 'r32float'], 'data');
  checkFold(reduction, format, job.oddSizes);
  if (!roundsOutward(format))
    refuse(
      `format ${format.name} cannot be rounded outward, so it would not be conservative; use r32float, r16float or r16unorm`,
    );
  if ((job.role ?? 'data') !== 'data') refuse(`depth is data, not ${job.role}; leave out role=${job.role}`);

  // Rounding is monotonic, so it makes no difference whether it comes before or after a fold.
  const depth = converted(readSource(source, 'data'), format, {
    channels: [0, 0, 0, 0],
    rounding: outward(reduction),
  });
  const rule = hizRule(reduction);
  const base = resized(depth, resolveSize(size, source), rule);
  const levels = levelCountFor(base, job.levels);
  const output = planOutput(job, extendChain([base], levels, rule), {
    ...source,
    premultiplied: false,
    primaries: 'unspecified',
  });
  return {
    ...output,
    recipe: 'texkiln.hiz/1',
    options: { reduction, format: format.name, size, levels, nonFinite, ...output.options },
    warnings: [
      ...unused(job, ['inputAlpha', 'outputAlpha'], 'depth has no alpha'),
      ...(nonFinite === 'keep' ? [noEffect('nonFinite', 'a Hi-Z always keeps Inf and replaces NaN')] : []),
      ...(job.oddSizes === 'bilinear'
        ? unused(job, ['oddSizes'], 'a fold takes every texel that it overlaps')
        : []),
      ...output.warnings,
    ],
    conclude({ countsByStep }) {
      const counts = countsOf(countsByStep, [depth]);
      if (counts.clamped > 0 && format.encoding !== 'float') {
        throw new TexkilnError(
          'out-of-range',
          `${counts.clamped} of the depths lie outside the range of ${format.name}, so the pyramid could not bound them; use a float format`,
        );
      }
      return { warnings: outwardWarnings(counts, format, nonFinite, job), figures: {} };
    },
  };
}
