// Textures whose texels are not all covered, such as lightmaps: what `bleed` and the `mask` part do to a chain.

import { refuse, TexkilnError, type Warning } from '../../../core/errors.ts';
import { FORMATS, isInteger, type Format } from '../../../core/formats.ts';
import type { Role } from '../../../core/operations/shared-options.ts';
import type { Revision } from '../../../core/revisions.ts';
import type { CountStep } from '../../../core/steps/host.ts';
import type { Step } from '../../../core/steps/step.ts';
import { describeExtent, shapeOf, type Size } from '../../../core/texture.ts';
import { hasPlainChannels } from '../../kernels/host/channel.ts';
import { planAlpha, type AlphaPlan } from '../../planning/alpha/alpha.ts';
import { asRead, converted, ownChannels, readSource } from '../../planning/conversion.ts';
import { noEffect, type Plan, type Source } from '../../planning/plan.ts';
import { AREA_MEAN } from './chain.ts';
import type { MipsJob } from './mips-job.ts';
import { resized, sameSize } from './resize.ts';

export interface Covering {
  alpha: AlphaPlan;
  /** Where the result's alpha does not say what is covered, the chain is made in this format, whose alpha does. */
  format?: Format;
  /** What is bled: the chain, or only the input where the chain can keep no coverage. */
  bleeds?: 'chain' | 'input';
  /** The mask at a level's size, in every channel of `format`. */
  mask?: (size: Size) => Step;
  warnings: Warning[];
  revisions: Revision[];
}

/** Codes stay in integers, so that every backend gives the same bytes. */
function coverageFormat({ maxLuminance }: MipsJob, formats: Format[]): Format {
  const codes = formats.every(({ encoding }) => encoding === 'unorm' || encoding === 'srgb');
  return codes && maxLuminance === undefined ? FORMATS.rgba16unorm : FORMATS.rgba32float;
}

function checkMask(mask: Source, source: Source): void {
  if (sameSize(mask, source) && (mask.layers === 1 || mask.layers === source.layers)) return;
  const shape = (image: Source): string =>
    `${describeExtent(image)}${image.layers > 1 ? ` with ${image.layers} layers` : ''}`;
  throw new TexkilnError(
    'bad-request',
    `the mask is ${shape(mask)}, and the input is ${shape(source)}; give a 2D input a mask of its size, with one layer or as many`,
  );
}

/** Its first channel times its alpha, so that white on a clear ground is a mask too. */
function maskIn(format: Format, mask: Source): Step {
  const own = FORMATS[mask.format];
  const multiplies = mask.hasAlpha && !mask.premultiplied && !isInteger(own);
  const grey = converted(readSource(mask, 'data'), FORMATS.r16unorm, {
    channels: ownChannels(own),
    alpha: multiplies ? 'premultiply' : 'keep',
  });
  return converted(asRead(grey), format, { channels: [0, 0, 0, 0] });
}

function byMask(job: MipsJob, source: Source, mask: Source, role: Role, result: Format): Covering {
  checkMask(mask, source);
  const formats = [FORMATS[source.format], result];
  if (role === 'normal' || (job.reduction ?? 'average') !== 'average' || formats.some(isInteger))
    refuse(
      'a mask weights means of colour or data, not normals, folds or integers; move it into alpha with combine, and give bleed=true',
    );
  const format = coverageFormat(job, formats);
  const whole = maskIn(format, mask);
  const alpha = job.alpha === 'opaque' ? 'opaque' : 'independent';
  return {
    alpha: planAlpha({ ...job, bleed: false, alpha }, source, role, result),
    format,
    bleeds: job.bleed ? 'chain' : undefined,
    mask: ({ width, height }) => resized(whole, { width, height }, AREA_MEAN),
    warnings: job.alpha === 'weighted' ? [noEffect('alpha', 'the mask weights the means')] : [],
    revisions: [],
  };
}

function byAlpha(job: MipsJob, source: Source, role: Role, result: Format): Covering {
  const plain = planAlpha(job, source, role, result);
  const idle = (reason?: string): Covering => ({
    alpha: plain,
    warnings: reason ? [noEffect('bleed', reason)] : [],
    revisions: [],
  });
  if (!job.bleed) return idle();
  if (!source.hasAlpha || plain.opaque)
    return idle('no alpha says which texels are covered; give a mask part that does');
  if (job.outputAlpha !== undefined && plain.options.outputAlpha === 'premultiplied') {
    const reason = 'premultiplied colour is black where alpha is 0; leave out outputAlpha';
    return { ...idle(reason), bleeds: plain.kept ? 'chain' : undefined };
  }

  const own = FORMATS[source.format];
  const weighs = role !== 'normal' && (job.reduction ?? 'average') === 'average';
  const weighted = { ...job, outputAlpha: 'straight', alpha: job.alpha ?? 'weighted' } as const;
  const revisions: Revision[] = ['bleed-alpha/1'];
  if (plain.kept) {
    // Past a radius lies colour that was not bled, which only weights keep out of the smaller levels.
    const straight = weighs && job.bleedRadius ? weighted : { ...weighted, alpha: job.alpha };
    const alpha = planAlpha(straight, source, role, result);
    return { alpha, bleeds: 'chain', warnings: [], revisions: plain.premultiplied ? revisions : [] };
  }
  if (isInteger(own) || isInteger(result) || !(weighs || hasPlainChannels(own)))
    return idle(`${own.name} cannot be bled into ${result.name}; use a format of four channels`);
  if (!weighs) return { ...idle(), bleeds: 'input', revisions };
  const format = coverageFormat(job, [own, result]);
  const alpha = planAlpha({ ...weighted, storedAs: undefined }, source, role, format);
  return { alpha: { ...alpha, kept: false }, format, bleeds: 'chain', warnings: [], revisions };
}

export function planCovering(
  job: MipsJob,
  source: Source,
  mask: Source | undefined,
  role: Role,
  result: Format,
): Covering {
  return mask ? byMask(job, source, mask, role, result) : byAlpha(job, source, role, result);
}

/** The colour of one image with the alpha of another. */
export function withAlphaOf(color: Step, alpha: Step): Step {
  return { kind: 'merge', inputs: [color, alpha], from: [0, 0, 0, 1], ...shapeOf(color) };
}

/** A mask that covers nothing leaves the texture as it would be without one. */
export function withMaskCheck(plan: Plan, mask: Step | undefined): Plan {
  if (!mask) return plan;
  const count: CountStep = {
    kind: 'count',
    inputs: [mask],
    cutoff: 2 ** -17,
    format: 'rg32uint',
    width: 1,
    height: 1,
  };
  const message = 'the mask covers no texel; make it white where the input is covered, and black elsewhere';
  return {
    ...plan,
    options: { ...plan.options, mask: true },
    counted: [...(plan.counted ?? []), count],
    conclude(computed) {
      const findings = plan.conclude(computed);
      if (computed.countsByStep.get(count)?.covered) return findings;
      return { ...findings, warnings: [...findings.warnings, { code: 'empty-mask', message }] };
    },
  };
}
