import { refuse, TexkilnError } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { ChannelSource } from '../../../core/steps/convert.ts';
import type { Step } from '../../../core/steps/step.ts';
import { asRead, converted } from '../../planning/conversion.ts';
import { countsOf, countWarnings } from '../../planning/counts.ts';
import { withFireflyFigures } from '../../planning/fireflies.ts';
import { planOutput } from '../../planning/output.ts';
import type { Operands, Plan, Source } from '../../planning/plan.ts';
import {
  defaultRole,
  doubtAboutCurve,
  doubtAboutRole,
  doubtAboutSignedData,
  keptColor,
} from '../../planning/role.ts';
import { isBc6h } from '../../planning/blocks/stored-as.ts';
import { withProfile } from '../color/embedded-profile.ts';
import { packedChannels, withPartedAlphaCheck } from './channel-packing.ts';
import { withMaskCheck } from './covered-texels.ts';
import { checkPlainChannels, withCoverage } from './cutouts.ts';
import { outwardWarnings } from './folds.ts';
import { planLevels } from './levels.ts';
import type { MipsJob } from './mips-job.ts';
import { mipsSettings } from './mips-settings.ts';
import { normalChannelsOf, splitNormalSwizzle } from './normal-swizzle.ts';
import { doubtAboutNormals, widenedRoughness } from './normals.ts';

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
  given: MipsJob,
  { sources, images }: Operands,
  measure: boolean,
  stored?: ChannelSource[],
): Plan {
  const job = given.bleedRadius === undefined ? given : { ...given, bleed: given.bleed ?? true };
  // Channels are moved first: a profile describes the picture that they make.
  const source = withProfile(packedChannels(sources, job), job);
  const settings = mipsSettings(job, source, images.mask);
  const { role, format, size, covering, rule } = settings;
  const { alpha, mask } = covering;

  const { conversions, clamp, ...made } = planLevels(job, settings, source, measure);
  const chain = withRoughness(job, made.chain, source, images.normalMap);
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
  const plan = withPartedAlphaCheck(job, sources, source, {
    ...output,
    recipe: 'texkiln.mips/1',
    revisions: covering.revisions,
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
        ...(settings.bounds ? outwardWarnings : countWarnings)(counts, held, job.nonFinite ?? 'clamp', job),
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
  return withFireflyFigures(withMaskCheck(plan, mask?.(source)), clamp);
}

export function planMips(job: MipsJob, operands: Operands): Plan {
  const plan = planChain(job.icc === 'convert' ? { role: 'color', ...job } : job, operands, false);
  const split = job.role === 'normal' && splitNormalSwizzle(job, FORMATS[plan.header!.format]);
  if (!split) return plan;
  const { options, revisions = [] } = plan;
  return {
    ...planChain(split.job, operands, false, split.stored),
    options,
    revisions: [...revisions, 'normal-swizzle/1'],
  };
}
