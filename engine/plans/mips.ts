import { TexkilnError } from '../../core/errors.ts';
import { FORMATS, plainFormat, type Format } from '../../core/formats.ts';
import type { JobOf } from '../../core/job.ts';
import { resolveSize } from '../../core/sizes.ts';
import type { Step } from '../../core/steps.ts';
import { planAlpha } from './alpha.ts';
import { extendChain, levelCountFor, type ResampleRule } from './chain.ts';
import {
  asRead,
  converted,
  defaultFormat,
  ownChannels,
  readSource,
  tallyOf,
  tallyWarnings,
  transferWarnings,
  type Changes,
} from './conversion.ts';
import { checkFold, outward, outwardWarnings, roundsOutward } from './folds.ts';
import { outputFormat, planOutput } from './output.ts';
import { unused, type Operands, type Plan, type Source } from './plan.ts';
import { resized, sameSize, workingFormat } from './resize.ts';
import { defaultRole, doubtAboutRole } from './role.ts';

type MipsJob = Omit<JobOf<'mips'>, 'op'>;

function checkBaseLevel(baseLevel: number, source: Source, resizes: boolean): void {
  if (baseLevel >= source.levelCount) {
    throw new TexkilnError(
      'bad-option',
      `baseLevel ${baseLevel} is past the input's last level; use 0 to ${source.levelCount - 1}`,
    );
  }
  if (baseLevel > 0 && resizes) {
    throw new TexkilnError(
      'bad-option',
      "baseLevel keeps the input's levels, so they cannot have another size; give one of the two",
    );
  }
}

/** `measure` adds figures on what the conversion to the format cost. */
export function planMips(job: MipsJob, { sources: [source] }: Operands, measure = false): Plan {
  const { oddSizes = 'area', nonFinite = 'clamp', reduction = 'average', size = 'same', baseLevel = 0 } = job;
  const role = job.role ?? defaultRole(source, job.format && FORMATS[job.format]);
  const read = readSource(source, role);
  const own = defaultFormat(read);
  const format = outputFormat(
    job,
    reduction === 'minmax' && own.channels === 1 ? plainFormat(own.encoding, own.bits[0], 2) : own,
    role,
  );
  const folds = reduction !== 'average';
  if (folds) checkFold(reduction, format, oddSizes);
  const bounds = folds && roundsOutward(format);
  const alpha = planAlpha(job, source, role, format);
  const baseSize = resolveSize(size, source);
  const levels = levelCountFor(baseSize, job.levels);
  checkBaseLevel(baseLevel, source, !sameSize(baseSize, source));

  const channels = ownChannels(FORMATS[source.format]);
  const changes: Changes = {
    channels: alpha.opaque ? channels.with(3, 'one') : channels,
    alpha: alpha.first,
    rounding: bounds ? outward(reduction) : undefined,
    makeFinite: !bounds && nonFinite !== 'keep',
    measure,
  };
  const rule: ResampleRule = {
    filter: folds ? 'area' : oddSizes,
    wrap: ['clamp', 'clamp'],
    reduction,
    alphaWeighted: alpha.weighted,
    finite: changes.makeFinite === true,
  };
  const conversions: Step[] = [];
  const keptLevel = (level: number): Step => {
    const working: Format = folds || sameSize(baseSize, source) ? format : workingFormat(read, format);
    const first = converted(readSource(source, role, level), working, changes);
    const sized =
      level > 0 ? first : resized(first, baseSize, size === 'half' ? rule : { ...rule, filter: 'area' });
    const last = converted(asRead(sized), format);
    conversions.push(first, last);
    return last;
  };
  const kept = Array.from({ length: Math.min(baseLevel + 1, levels) }, (_, level) => keptLevel(level));
  const chain = extendChain(kept, levels, rule).map((level) =>
    alpha.premultiplyLast ? converted(asRead(level), format, { alpha: 'premultiply' }) : level,
  );

  const primaries = role === 'color' ? source.primaries : 'unspecified';
  const output = planOutput(job, chain, { ...source, premultiplied: alpha.premultiplied, primaries });
  return {
    ...output,
    recipe: 'texkiln.mips/1',
    options: {
      role,
      format: format.name,
      size,
      levels,
      baseLevel,
      reduction,
      oddSizes,
      ...alpha.options,
      nonFinite,
      ...output.options,
    },
    warnings: [
      ...transferWarnings(read, format),
      ...alpha.warnings,
      ...(job.levels === 1 && size !== 'half' ? unused(job, ['oddSizes'], 'no level is made') : []),
      ...(folds && oddSizes === 'bilinear'
        ? unused(job, ['oddSizes'], 'a fold takes every texel that it overlaps')
        : []),
      ...output.warnings,
    ],
    conclude({ firstImage, tallies }) {
      const guessed = job.role === undefined && role === defaultRole(source, undefined);
      const tally = tallyOf(tallies, conversions);
      const changed = (bounds ? outwardWarnings : tallyWarnings)(tally, format, nonFinite);
      return {
        warnings: [...(guessed ? doubtAboutRole(role, source, firstImage) : []), ...changed],
        figures: measure ? { ...tally } : {},
      };
    },
  };
}
