import { LUMINANCE } from '../../../core/color/luminance.ts';
import { refuse, TexkilnError, type Warning } from '../../../core/errors.ts';
import { FORMATS, isFloat, isInteger, type Format } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { Survey } from '../../../core/steps/figures.ts';
import { statsStep, type Projection, type StatsStep, type Weighting } from '../../../core/steps/stats.ts';
import type { Step } from '../../../core/steps/step.ts';
import { cropLayers } from '../../../core/steps/update.ts';
import { levelExtent, type Image } from '../../../core/texture.ts';
import { readSource } from '../../planning/conversion.ts';
import { checkOnlyLayer } from '../../planning/only-layer.ts';
import { unused, type Operands, type Plan, type Source } from '../../planning/plan.ts';
import { edgesOf, resolveBins } from './stats-bins.ts';
import { figuresOf } from './stats-figures.ts';
import { nonFiniteTotals } from './stats-merge.ts';

type StatsJob = JobOf<'stats'>;

/** Beside the histogram, with the lists that hold them. */
const FIGURES_A_CHANNEL = 32;

function projectionOf(job: StatsJob, { cube, width, height, depth }: Source): Projection {
  const { projection = cube ? 'cube' : 'flat' } = job;
  if (depth && projection !== 'flat')
    refuse(`a volume has no solid angles; leave out projection=${projection}`);
  if (projection === 'cube' && width !== height)
    refuse(
      `projection=cube takes square faces, and the input is ${width}×${height}; give each face as a layer, or use projection=equirect for a panorama`,
    );
  if (projection === 'equirect' && cube)
    refuse('the input is a cube, not a panorama; leave out projection=equirect');
  return projection;
}

function hasUnitAlpha(format: Format): boolean {
  return format.channels === 4 && !isInteger(format);
}

function alphaOf({ alpha, inputAlpha = 'auto' }: StatsJob, source: Source): Weighting['alpha'] {
  if (alpha === 'independent' || !source.hasAlpha || !hasUnitAlpha(FORMATS[source.format]))
    return 'independent';
  if (inputAlpha !== 'auto') return inputAlpha;
  return source.premultiplied ? 'premultiplied' : 'straight';
}

function unusedOptions(job: StatsJob, format: Format): Warning[] {
  const warnings = unused(
    job,
    ['outputAlpha', 'target'],
    'the input is measured as it is, and the result is JSON',
  );
  if (job.nonFinite === 'clamp')
    warnings.push(...unused(job, ['nonFinite'], 'NaN and Inf are counted, not replaced'));
  if (!hasUnitAlpha(format))
    warnings.push(
      ...unused(job, ['alpha', 'alphaCutoff', 'inputAlpha'], `${format.name} has no alpha from 0 to 1`),
    );
  else if (job.alpha === 'independent') warnings.push(...unused(job, ['inputAlpha'], 'alpha is independent'));
  if (job.bins === 0)
    warnings.push(...unused(job, ['histogramMin', 'histogramMax', 'histogramScale'], 'bins is 0'));
  if (job.role === 'color' && isInteger(format))
    warnings.push(...unused(job, ['role'], 'integers are measured as they are'));
  return warnings;
}

function levelOf({ onlyLevel = 0 }: StatsJob, { levelCount }: Source): number {
  if (onlyLevel < levelCount) return onlyLevel;
  const remedy = levelCount > 1 ? `use 0 to ${levelCount - 1}` : 'it has only level 0';
  refuse(`onlyLevel ${onlyLevel} is past the input's last level; ${remedy}`);
}

function refuseNonFinite(ranges: Image[]): void {
  const { nan, infinite } = nonFiniteTotals(ranges);
  if (nan + infinite === 0) return;
  throw new TexkilnError(
    'non-finite',
    `the input has ${nan} NaN and ${infinite} Inf values; mend them, or leave out nonFinite=error to have them counted`,
  );
}

/** What is measured of a level, and its slices if that is a volume. */
function measuredSlices(level: Step, depth: number | undefined, { onlyLayer }: StatsJob): [Step, number?] {
  if (depth === undefined || onlyLayer === undefined) return [level, depth];
  checkOnlyLayer(onlyLayer, depth, 'slice');
  return [cropLayers(level, depth, onlyLayer)];
}

export function planStats(job: StatsJob, { sources: [source] }: Operands): Plan {
  const { role = 'data', alphaCutoff = 0.5 } = job;
  const level = levelOf(job, source);
  const { step, srgb } = readSource(source, role, level);
  const [input, slices] = measuredSlices(step, levelExtent(source, level).depth, job);
  const format = FORMATS[input.format];
  const projection = projectionOf(job, source);
  const alpha = alphaOf(job, source);
  const bins = resolveBins(job, format);

  const survey: Survey = {
    range: statsStep(input, srgb, { mode: 'range' }),
    spread: statsStep(input, srgb, { mode: 'spread' }),
    slices,
    uneven: projection !== 'flat' || alpha !== 'independent',
    luminance: isFloat(format) || (role === 'color' && !isInteger(format)),
    histogram: bins.bins > 0,
    coverage: hasUnitAlpha(format),
  };
  if (survey.uneven || survey.luminance) {
    const coefficients = format.channels === 1 ? [1, 0, 0] : LUMINANCE[source.primaries];
    survey.weighted = statsStep(input, srgb, { mode: 'weighted', projection, alpha, coefficients });
  }
  if (survey.histogram || survey.coverage) {
    // A shader's cutoff is a float32, so an alpha stored as 0.7 passes a cutoff of 0.7.
    const cutoff = isFloat(format) ? Math.fround(alphaCutoff) : alphaCutoff;
    survey.binned = statsStep(input, srgb, { mode: 'histogram', edges: edgesOf(bins), cutoff });
  }
  const levels: StatsStep[] = [survey.range, survey.spread, survey.weighted, survey.binned].filter(
    (step) => step !== undefined,
  );
  const cubes = (source.cube || projection === 'cube') && source.layers % 6 === 0;

  return {
    recipe: 'texkiln.stats/1',
    options: {
      role,
      projection,
      onlyLevel: job.onlyLevel,
      nonFinite: job.nonFinite === 'error' ? 'error' : 'keep',
      alpha: alpha === 'independent' ? alpha : 'weighted',
      inputAlpha: alpha === 'independent' ? undefined : alpha,
      alphaCutoff: survey.coverage ? alphaCutoff : undefined,
      ...(survey.histogram ? bins : { bins: 0 }),
    },
    warnings: unusedOptions(job, format),
    levels,
    runs: source.layers,
    figureRules: [{ kind: 'stats', survey, cubes }],
    conclude({ images }) {
      if (job.nonFinite === 'error') refuseNonFinite(images[levels.indexOf(survey.range)]);
      return { warnings: [], figures: {} };
    },
    figureCount:
      source.layers * (cubes ? 7 / 6 : 1) * (format.channels + 1) * (bins.bins + FIGURES_A_CHANNEL),
    *measure({ images }) {
      function* inGroupsOf(size: number): Generator<undefined, unknown[]> {
        const groups: unknown[] = [];
        for (let first = 0; first < source.layers; first += size) {
          groups.push(figuresOf(survey, (step) => images[levels.indexOf(step)].slice(first, first + size)));
          yield;
        }
        return groups;
      }
      return { layers: yield* inGroupsOf(1), ...(cubes && { cubes: yield* inGroupsOf(6) }) };
    },
  };
}
