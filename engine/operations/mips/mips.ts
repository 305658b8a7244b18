import { refuse, TexkilnError } from '../../../core/errors.ts';
import { FORMATS, isFloat } from '../../../core/formats.ts';
import type { ChannelSource } from '../../../core/steps/convert.ts';
import type { Step } from '../../../core/steps/step.ts';
import { asRead, converted, ownChannels, readSource } from '../../planning/conversion.ts';
import { countsOf, countWarnings } from '../../planning/counts.ts';
import { planOutput } from '../../planning/output.ts';
import type { Operands, Plan, Source } from '../../planning/plan.ts';
import {
  defaultRole,
  doubtAboutCurve,
  doubtAboutRole,
  doubtAboutSignedData,
  keptColor,
} from '../../planning/role.ts';
import { isBc6h } from '../../planning/stored-as.ts';
import { withProfile } from '../color/embedded-profile.ts';
import { extendChain } from './chain.ts';
import { packedChannels, withPartedAlphaCheck } from './channel-packing.ts';
import { bled, checkPlainChannels, withCoverage } from './cutouts.ts';
import { outward, outwardWarnings } from './folds.ts';
import { mipsSettings, type MipsJob, type MipsSettings } from './mips-settings.ts';
import { normalChannelsOf, splitNormalSwizzle } from './normal-swizzle.ts';
import { doubtAboutNormals, normalChainRule, recodedNormals, widenedRoughness } from './normals.ts';
import { resized, sameSize, workingFormat } from './resize.ts';
import { extendVolumeChain, resizedVolume } from './volume.ts';

/** A level of the input as a level of the result, and the conversions on the way. */
function keptLevel(
  job: MipsJob,
  settings: MipsSettings,
  source: Source,
  level: number,
  measure: boolean,
): [Step, Step[]] {
  const { role, format, size, alpha, rule, bounds } = settings;
  const own = FORMATS[source.format];
  const read = readSource(source, role, level);
  const resizes = !sameSize(size, source);
  const working = resizes && rule.reduction === 'average' ? workingFormat(read, format) : format;
  const channels = ownChannels(own);
  const changes = {
    channels: alpha.opaque ? channels.with(3, 'one') : channels,
    alpha: alpha.first,
    rounding: bounds && rule.reduction !== 'average' ? outward(rule.reduction) : undefined,
    makeFinite: rule.finite,
    measure,
  };

  let first = converted(read, working, changes);
  let step = first;
  if (role === 'normal') {
    const cleaned =
      isFloat(own) || alpha.opaque ? converted(read, FORMATS[read.step.format], changes) : read.step;
    const recoded = recodedNormals(cleaned, working, job);
    if (recoded) [first, step] = [cleaned, recoded];
  }
  if (job.bleed && settings.hasAlpha) step = bled(step, rule.wrap);
  if (resizes) {
    const filter = (job.filter ?? 'box') === 'box' && job.size !== 'half' ? 'area' : rule.filter;
    const resizing = { ...rule, filter, normals: rule.normals && normalChainRule(working, job) };
    step = source.depth ? resizedVolume(step, source, size, resizing) : resized(step, size, resizing);
  }
  const last =
    (role === 'normal' &&
      working !== format &&
      recodedNormals(step, format, { normalRange: job.normalRange })) ||
    converted(asRead(step), format);
  // A step that an earlier operation of a pipeline made has reported its own counts.
  return [last, [first, last].filter((made) => made !== read.step)];
}

function withRoughness(
  job: MipsJob,
  chain: Step[],
  { layers }: Source,
  normalMap: Source | undefined,
): Step[] {
  if (job.roughness === undefined && !normalMap) return chain;
  if (job.roughness === undefined || !normalMap)
    refuse(
      'to widen roughness, give both a normalMap and its channels: roughness=g for a glTF map, or roughness=rgb for a grey one',
    );
  if (normalMap.layers !== 1 && normalMap.layers !== layers) {
    throw new TexkilnError(
      'bad-request',
      `the normalMap has ${normalMap.layers} layers, and the input has ${layers}; give it as many, or one for all`,
    );
  }
  const format = FORMATS[chain[0].format];
  checkPlainChannels('roughness', chain[0]);
  const channels = [0, 1, 2, 3].filter(
    (channel) => job.roughness?.includes('rgba'[channel]) && channel < format.channels,
  );
  if (channels.length === 0 || (format.encoding === 'srgb' && channels[0] < 3))
    refuse(
      `roughness=${job.roughness} names no linear channel of ${format.name}; use another channel, or role=data`,
    );
  return widenedRoughness(chain, normalMap, channels, job);
}

/** `measure` adds figures on what the conversion to the format cost. `stored` moves each finished level's channels. */
export function planChain(
  job: MipsJob,
  { sources, images }: Operands,
  measure: boolean,
  stored?: ChannelSource[],
): Plan {
  // Channels are moved first: a profile describes the picture that they make.
  const source = withProfile(packedChannels(sources, job), job);
  const settings = mipsSettings(job, source);
  const { role, format, size, levels, alpha, rule } = settings;

  const kept = Array.from({ length: Math.min((job.baseLevel ?? 0) + 1, levels) }, (_, level) =>
    keptLevel(job, settings, source, level, measure),
  );
  const first = kept.map(([step]) => step);
  const conversions = kept.flatMap(([, steps]) => steps);
  const chain = withRoughness(
    job,
    size.depth ? extendVolumeChain(first, size, levels, rule) : extendChain(first, levels, rule),
    source,
    images.normalMap,
  );
  const coverage =
    job.alphaCutoff !== undefined && settings.hasAlpha
      ? withCoverage(chain, job.alphaCutoff, rule.wrap)
      : undefined;
  const finished = (coverage?.levels ?? chain).map((level) =>
    converted(asRead(level), format, {
      alpha: alpha.premultiplyLast ? 'premultiply' : 'keep',
      channels: stored,
    }),
  );

  const output = planOutput(
    job,
    finished,
    { ...source, depth: size.depth, premultiplied: alpha.premultiplied },
    keptColor(source, role, format),
  );
  return withPartedAlphaCheck(job, sources, source, {
    ...output,
    recipe: 'texkiln.mips/1',
    normalChannels: role === 'normal' && !alpha.premultiplyLast ? normalChannelsOf(stored) : undefined,
    options: { ...settings.options, ...output.options },
    warnings: [...settings.warnings, ...(job.role ? [] : doubtAboutCurve(source)), ...output.warnings],
    figureRules: [
      ...(measure ? [{ kind: 'counts', steps: conversions } as const] : []),
      ...(coverage ? [{ kind: 'coverage', steps: coverage.counters } as const] : []),
    ],
    conclude({ firstImage, countsByStep }) {
      const asStored = !source.steps;
      const guessed =
        asStored && job.role === undefined && !job.roughness && role === defaultRole(source, undefined);
      const counts = countsOf(countsByStep, conversions);
      const held = isBc6h(job.storedAs) ? job.storedAs!.format : format;
      const signedBlocks = job.storedAs?.format.encoding === 'snorm';
      const warnings = [
        ...(guessed ? doubtAboutRole(role, source, firstImage) : []),
        ...(asStored && signedBlocks && !job.role ? doubtAboutSignedData(source, firstImage) : []),
        ...(asStored && role === 'normal' ? doubtAboutNormals(firstImage, job) : []),
        ...(settings.bounds ? outwardWarnings : countWarnings)(counts, held, job.nonFinite ?? 'clamp'),
      ];
      return {
        warnings,
        figures: {
          ...(measure && counts),
          ...(coverage && { coverage: coverage.reached(countsByStep, source.layers) }),
        },
      };
    },
  });
}

export function planMips(job: MipsJob, operands: Operands): Plan {
  const plan = planChain(job.icc === 'convert' ? { role: 'color', ...job } : job, operands, false);
  const split = job.role === 'normal' && splitNormalSwizzle(job, FORMATS[plan.header!.format]);
  if (!split) return plan;
  const { options } = plan;
  return { ...planChain(split.job, operands, false, split.stored), options, revisions: ['normal-swizzle/1'] };
}
