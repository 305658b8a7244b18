// A mips job with its defaults filled in, once the combinations that cannot work are refused.

import { refuse, type Warning } from '../../../core/errors.ts';
import { FORMATS, isInteger, plainFormat, type Format } from '../../../core/formats.ts';
import type { Role } from '../../../core/operations/shared-options.ts';
import { resolveSize } from '../../../core/sizes.ts';
import type { Wrap } from '../../../core/steps/resample.ts';
import type { Extent } from '../../../core/texture.ts';
import { defaultFormat, readSource, transferWarnings } from '../../planning/conversion.ts';
import { outputFormat } from '../../planning/output.ts';
import { noEffect, unused, type Source } from '../../planning/plan.ts';
import { defaultRole } from '../../planning/role.ts';
import { isBc6h } from '../../planning/blocks/stored-as.ts';
import { levelCountFor, type ResampleRule } from './chain.ts';
import { planCovering, type Covering } from './covered-texels.ts';
import { checkFold, roundsOutward } from './folds.ts';
import type { MipsJob } from './mips-job.ts';
import { checkNormalFormat, normalChainRule } from './normals.ts';
import { sameSize } from './resize.ts';
import { checkVolumeOptions } from './volume.ts';

export interface MipsSettings {
  role: Role;
  format: Format;
  /** Of level 0. */
  size: Extent;
  levels: number;
  covering: Covering;
  /** How a level is made from the one before. */
  rule: ResampleRule;
  /** The chain is a fold whose conversion rounds outward. */
  bounds: boolean;
  /** The result has an alpha that comes from the input's. */
  hasAlpha: boolean;
  options: Record<string, unknown>;
  warnings: Warning[];
}

function checkCombinations(job: MipsJob, source: Source, role: Role, size: Extent): void {
  const { baseLevel = 0, reduction = 'average', filter = 'box' } = job;
  if (source.depth) checkVolumeOptions(job);
  if (baseLevel >= source.levelCount)
    refuse(`baseLevel ${baseLevel} is past the input's last level; use 0 to ${source.levelCount - 1}`);
  if (baseLevel > 0 && !sameSize(size, source))
    refuse("baseLevel keeps the input's levels, so they cannot have another size; give one of the two");
  if (reduction === 'average') return;
  if (filter !== 'box')
    refuse(`reduction=${reduction} takes no weights, so it cannot use filter=${filter}; give one of the two`);
  if (role === 'normal') refuse(`reduction=${reduction} would not leave unit vectors; use role=data`);
}

function unusedOptions(
  job: MipsJob,
  { role, rule, hasAlpha }: Pick<MipsSettings, 'role' | 'rule' | 'hasAlpha'>,
): Warning[] {
  const when = (applies: boolean, names: (keyof MipsJob)[], reason: string): Warning[] =>
    applies ? unused(job, names, reason) : [];
  const wide = (job.filter ?? 'box') !== 'box';
  const looksPastEdges = wide || job.bleed === true || job.alphaCutoff !== undefined;
  return [
    ...when(
      job.levels === 1 && job.size === undefined,
      job.storedAs?.alphaThreshold ? ['oddSizes', 'filter'] : ['oddSizes', 'filter', 'alphaCutoff'],
      'no level is made',
    ),
    ...when(
      rule.reduction !== 'average' && job.oddSizes === 'bilinear',
      ['oddSizes'],
      'a fold takes every texel that it overlaps',
    ),
    ...when(wide, ['oddSizes'], 'only the box filter has a choice there'),
    ...when(
      !looksPastEdges && rule.wrap.some((wrap) => wrap !== 'clamp'),
      ['wrap'],
      'the box filter reads nothing past the edges, so a tiling texture stays seamless without it',
    ),
    ...when(!hasAlpha, ['alphaCutoff'], 'the result has no alpha that varies'),
    ...when(!job.bleed, ['bleedRadius'], 'bleed is false'),
    ...when(role !== 'normal', ['normalY'], 'role is not normal'),
    ...when(
      role !== 'normal' && job.roughness === undefined,
      ['normalZ', 'normalRange'],
      'role is not normal',
    ),
    ...when(role === 'normal' && job.alpha === 'weighted', ['alpha'], 'normals are not weighted'),
  ];
}

export function mipsSettings(job: MipsJob, source: Source, mask: Source | undefined): MipsSettings {
  const {
    oddSizes = 'area',
    nonFinite = 'clamp',
    reduction = 'average',
    filter = 'box',
    baseLevel = 0,
  } = job;
  const isData = job.combine !== undefined || job.roughness !== undefined;
  const role = job.role ?? (isData ? 'data' : defaultRole(source, job.format && FORMATS[job.format]));
  const read = readSource(source, role);
  const own = defaultFormat(read);
  const format = outputFormat(
    job,
    reduction === 'minmax' && own.channels === 1 ? plainFormat(own.encoding, own.bits[0], 2) : own,
    role,
  );
  const size = resolveSize(job.size ?? 'same', source);
  const levels = levelCountFor(size, job.levels);
  checkCombinations(job, source, role, size);
  if (reduction !== 'average') checkFold(reduction, format, oddSizes);
  if (role === 'normal') checkNormalFormat(format);
  if (
    job.maxLuminance !== undefined &&
    (role === 'normal' || [format, FORMATS[source.format]].some(isInteger))
  )
    refuse('maxLuminance dims light, which normals and integers are not; leave it out');

  const covering = planCovering(job, source, mask, role, format);
  const { alpha } = covering;
  const hasAlpha = source.hasAlpha && !alpha.opaque && alpha.kept;
  const bounds = reduction !== 'average' && roundsOutward(format);
  const [wrapX, wrapY = wrapX] = (job.wrap ?? 'clamp').split(',') as Wrap[];
  // BC6H would blacken every texel that a kept NaN had spread to.
  const keepsNonFinite = nonFinite === 'keep' && !isBc6h(job.storedAs);
  const rule: ResampleRule = {
    filter: filter === 'box' ? (reduction === 'average' ? oddSizes : 'area') : filter,
    wrap: [wrapX, wrapY],
    reduction,
    alphaWeighted: mask !== undefined || (alpha.weighted && role !== 'normal'),
    finite: role === 'normal' || (!bounds && !keepsNonFinite),
    normals: role === 'normal' ? normalChainRule(format, job) : undefined,
  };

  // In a pipeline, an earlier step may have used it.
  const needsMask =
    levels > baseLevel + 1 || !sameSize(size, source) || job.bleed || job.maxLuminance || source.steps;

  const { combine, swizzle, bleed, alphaCutoff, normalY, normalZ, normalRange, roughness } = job;
  const shape = { role, format: format.name, size: job.size ?? 'same', levels, baseLevel };
  const filtering = { reduction, filter, wrap: wrapX === wrapY ? wrapX : job.wrap, oddSizes };
  const extras = { combine, swizzle, bleed, alphaCutoff, normalY, normalZ, normalRange, roughness };
  return {
    role,
    format,
    size,
    levels,
    covering,
    rule,
    bounds,
    hasAlpha,
    options: {
      ...shape,
      ...filtering,
      ...alpha.options,
      nonFinite,
      ...extras,
      bleedRadius: bleed ? job.bleedRadius : undefined,
    },
    warnings: [
      ...transferWarnings(read, format),
      ...alpha.warnings,
      ...covering.warnings,
      ...(mask && !needsMask ? [noEffect('the part mask', 'no level is made; give levels or bleed')] : []),
      ...unusedOptions(job, { role, rule, hasAlpha }),
    ],
  };
}
