// From the levels that a job keeps of its input to a whole chain in the result's format.

import { FORMATS, isFloat, type Format } from '../../../core/formats.ts';
import type { ClampStep } from '../../../core/steps/host.ts';
import type { Step } from '../../../core/steps/step.ts';
import { asRead, converted, ownChannels, readSource } from '../../planning/conversion.ts';
import { clamped } from '../../planning/fireflies.ts';
import type { Source } from '../../planning/plan.ts';
import { extendChain } from './chain.ts';
import { withAlphaOf } from './covered-texels.ts';
import { bled } from './cutouts.ts';
import { outward } from './folds.ts';
import type { MipsJob } from './mips-job.ts';
import type { MipsSettings } from './mips-settings.ts';
import { normalChainRule, recodedNormals } from './normals.ts';
import { resized, sameSize, workingFormat } from './resize.ts';
import { extendVolumeChain, resizedVolume } from './volume.ts';

interface Task extends MipsSettings {
  job: MipsJob;
  source: Source;
  /** The conversions also find their largest error. */
  measure: boolean;
}

export interface Levels {
  chain: Step[];
  /** Those on the way from the input's levels to the result's. */
  conversions: Step[];
  /** Of level 0, under `maxLuminance`. */
  clamp?: ClampStep;
}

interface KeptLevel extends Omit<Levels, 'chain'> {
  step: Step;
}

function masked({ covering: { mask } }: Task, step: Step): Step {
  return mask ? withAlphaOf(step, mask(step)) : step;
}

function bledAndResized({ job, source, size, rule, covering }: Task, input: Step): Step {
  const step = covering.bleeds === 'chain' ? bled(input, rule.wrap, job.bleedRadius) : input;
  if (sameSize(size, source)) return step;
  const filter = (job.filter ?? 'box') === 'box' && job.size !== 'half' ? 'area' : rule.filter;
  const resizing = { ...rule, filter, normals: rule.normals && normalChainRule(FORMATS[step.format], job) };
  return source.depth ? resizedVolume(step, source, size, resizing) : resized(step, size, resizing);
}

function firstFormat({ job, source, role, format, size, rule, covering }: Task): Format {
  if (job.maxLuminance !== undefined) return FORMATS.rgba32float;
  const averages = !sameSize(size, source) && rule.reduction === 'average';
  return covering.format ?? (averages ? workingFormat(readSource(source, role), format) : format);
}

/** A level of the input as a level of the chain. */
function keptLevel(task: Task, level: number): KeptLevel {
  const { job, source, role, format, covering, rule, bounds, measure } = task;
  const { alpha } = covering;
  const own = FORMATS[source.format];
  const stored = readSource(source, role, level);
  const read =
    covering.bleeds === 'input' ? { ...stored, step: bled(stored.step, rule.wrap, job.bleedRadius) } : stored;
  const working = firstFormat(task);
  const channels = ownChannels(own);
  const changes = {
    channels: alpha.opaque ? channels.with(3, 'one') : channels,
    alpha: alpha.first,
    rounding: bounds && rule.reduction !== 'average' ? outward(rule.reduction) : undefined,
    makeFinite: rule.finite,
    measure,
  };

  let first = converted(read, working, changes);
  let step = masked(task, first);
  if (role === 'normal') {
    const cleaned =
      isFloat(own) || alpha.opaque ? converted(read, FORMATS[read.step.format], changes) : read.step;
    const recoded = recodedNormals(cleaned, working, job);
    if (recoded) [first, step] = [cleaned, recoded];
  }
  const clamp = clamped(step, job.maxLuminance, source, rule.alphaWeighted ? 'alpha' : 'even');
  step = bledAndResized(task, clamp ?? step);
  const last =
    (role === 'normal' &&
      working !== format &&
      recodedNormals(step, format, { normalRange: job.normalRange })) ||
    converted(asRead(step), covering.format ?? format, { measure });
  // A step that an earlier operation of a pipeline made has reported its own counts.
  const conversions = [first, last].filter((made) => made !== read.step && made.kind === 'convert');
  return { step: last, conversions, clamp };
}

/** A radius is in each level's own texels, so each is bled again. That does not feed the next level. */
function chainFrom({ job, source, size, levels, rule, covering }: Task, first: Step[]): Step[] {
  const chain = size.depth ? extendVolumeChain(first, size, levels, rule) : extendChain(first, levels, rule);
  if (covering.bleeds !== 'chain' || job.bleedRadius === undefined) return chain;
  const isBled = (level: number): boolean => level < first.length && sameSize(size, source);
  return chain.map((step, level) => (isBled(level) ? step : bled(step, rule.wrap, job.bleedRadius)));
}

/** Beside a mask, the input's alpha is one more value, so it has a chain of its own. */
function alphaChain(task: Task, keptCount: number, format: Format): Step[] {
  const first = Array.from({ length: keptCount }, (_, level) => {
    const read = readSource(task.source, 'data', level);
    const alpha = converted(read, format, { channels: [3, 3, 3, 3], makeFinite: task.rule.finite });
    return bledAndResized(task, masked(task, alpha));
  });
  return chainFrom(task, first).map((level) => converted(asRead(level), format, { channels: [0, 0, 0, 0] }));
}

export function planLevels(job: MipsJob, settings: MipsSettings, source: Source, measure: boolean): Levels {
  const task = { ...settings, job, source, measure };
  const { format, levels, covering, hasAlpha } = settings;
  const kept = Array.from({ length: Math.min((job.baseLevel ?? 0) + 1, levels) }, (_, level) =>
    keptLevel(task, level),
  );
  const first = kept.map(({ step }) => step);
  const chain = chainFrom(task, first);
  const conversions = kept.flatMap((level) => level.conversions);
  const [{ clamp }] = kept;
  if (!covering.format) return { chain, conversions, clamp };

  const alphas = hasAlpha ? alphaChain(task, kept.length, covering.format) : undefined;
  const stored = chain.map((step, level) =>
    converted(asRead(alphas ? withAlphaOf(step, alphas[level]) : step), format, {
      channels: [0, 1, 2, alphas ? 3 : 'one'],
      measure: measure && level < kept.length,
    }),
  );
  return { chain: stored, conversions: [...conversions, ...stored.slice(0, kept.length)], clamp };
}
