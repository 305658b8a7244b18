import { FORMATS } from '../../core/formats.ts';
import type { JobOf } from '../../core/job.ts';
import { emptyTally } from '../../core/steps.ts';
import { planAlpha } from './alpha.ts';
import { extendChain, levelCountFor, type ResampleRule } from './chain.ts';
import {
  asRead,
  converted,
  defaultFormat,
  ownChannels,
  readSource,
  tallyWarnings,
  transferWarnings,
} from './conversion.ts';
import { planOutput } from './output.ts';
import { noEffect, type Plan, type Source } from './plan.ts';
import { defaultRole, doubtAboutRole } from './role.ts';

export function planMips(job: JobOf<'mips'>, [source]: Source[]): Plan {
  const { oddSizes = 'area', nonFinite = 'clamp' } = job;
  const asked = job.format && FORMATS[job.format];
  const role = job.role ?? defaultRole(source, asked);
  const read = readSource(source, role);
  const format = asked ?? defaultFormat(read);
  const alpha = planAlpha(job, source, role, format);
  const levels = levelCountFor(source, job.levels);

  const channels = ownChannels(FORMATS[source.format]);
  const base = converted(read, format, {
    channels: alpha.opaque ? channels.with(3, 'one') : channels,
    alpha: alpha.first,
    makeFinite: nonFinite !== 'keep',
  });
  const rule: ResampleRule = {
    filter: oddSizes,
    wrap: ['clamp', 'clamp'],
    reduction: 'average',
    alphaWeighted: alpha.weighted,
    finite: nonFinite !== 'keep',
  };
  const chain = extendChain([base], levels, rule).map((level) =>
    alpha.premultiplyLast ? converted(asRead(level), format, { alpha: 'premultiply' }) : level,
  );

  const primaries = role === 'color' ? source.primaries : 'unspecified';
  const output = planOutput(job, chain, { ...source, premultiplied: alpha.premultiplied, primaries });
  const unused = job.oddSizes && job.levels === 1 ? [noEffect('oddSizes', 'levels is 1')] : [];
  return {
    ...output,
    recipe: 'texkiln.mips/1',
    options: { role, format: format.name, levels, oddSizes, ...alpha.options, nonFinite, ...output.options },
    warnings: [
      ...source.warnings,
      ...transferWarnings(read, format),
      ...alpha.warnings,
      ...unused,
      ...output.warnings,
    ],
    conclude(image, tallies) {
      const guessed = job.role === undefined && role === defaultRole(source, undefined);
      const doubts = guessed ? doubtAboutRole(role, source, image) : [];
      return {
        warnings: [...doubts, ...tallyWarnings(tallies.get(base) ?? emptyTally(), format, nonFinite)],
        figures: {},
      };
    },
  };
}
