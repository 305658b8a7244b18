// `role=normal`, and roughness that is widened by a companion normal map.

import { refuse, TexkilnError, type Warning } from '../../../core/errors.ts';
import { FORMATS, isFloat, isInteger, type Format } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { NormalRule } from '../../../core/steps/resample.ts';
import type { Step } from '../../../core/steps/step.ts';
import { shapeOf, type Image } from '../../../core/texture.ts';
import { channelOf, hasPlainChannels } from '../../kernels/host/channel.ts';
import { converted, readSource } from '../../planning/conversion.ts';
import type { Source } from '../../planning/plan.ts';
import { AREA_MEAN, extendChain, resampled } from './chain.ts';
import { resized, sameSize } from './resize.ts';

export type NormalJob = Pick<JobOf<'mips'>, 'normalY' | 'normalZ' | 'normalRange'>;

const SAMPLES = 1024;

function isSignedAs(format: Format, { normalRange }: NormalJob): boolean {
  return format.encoding === 'snorm' || (format.encoding === 'float' && normalRange === 'signed');
}

export function checkNormalFormat(format: Format): void {
  if (format.channels > 1 && format.encoding !== 'srgb' && !isInteger(format)) return;
  refuse(
    `${format.name} cannot hold normals; use a normalized or float format of two or more channels, such as rg8unorm`,
  );
}

function ruleBetween(from: Format, to: Format, job: NormalJob): NormalRule {
  return {
    signedInput: isSignedAs(from, job),
    signedOutput: isSignedAs(to, job),
    flipY: false,
    rebuildZ: from.channels === 2,
    renormalize: true,
  };
}

/** How one level of a normal map in `format` is made from another. */
export function normalChainRule(format: Format, job: NormalJob): NormalRule {
  return ruleBetween(format, format, job);
}

function recoded(input: Step, format: Format, normals: NormalRule): Step {
  return { ...resampled(input, input, { ...AREA_MEAN, normals }), format: format.name };
}

/** A source's normals in `format`, at their own lengths; nothing where a plain conversion does the same. */
export function recodedNormals(input: Step, format: Format, job: NormalJob): Step | undefined {
  const own = FORMATS[input.format];
  checkNormalFormat(own);
  const rebuildZ = format.channels > 2 && (own.channels === 2 || job.normalZ === 'rebuild');
  const rule = {
    ...ruleBetween(own, format, job),
    flipY: job.normalY === 'flip',
    rebuildZ,
    renormalize: false,
  };
  return rule.flipY || rebuildZ || rule.signedInput !== rule.signedOutput
    ? recoded(input, format, rule)
    : undefined;
}

/** Stored values that the job's reading of them cannot be right for. */
export function doubtAboutNormals(image: Image, job: NormalJob): Warning[] {
  const format = FORMATS[image.format];
  if (!hasPlainChannels(format) || isSignedAs(format, job)) return [];
  const texels = Array.from({ length: SAMPLES }, (_, index) =>
    Math.floor(((index * 0.6180339887) % 1) * image.width * image.height),
  );
  const [x, y, z] = format.bits
    .map((_, c) => channelOf(image, c))
    .map((channel) => texels.map((texel) => channel.valueOf(channel.field(texel))));
  if ([...x, ...y].some((value) => value < -0.05 && Number.isFinite(value))) {
    throw new TexkilnError(
      'out-of-range',
      'the normal map has negative values, but was read as 0 to 1; give normalRange=signed',
    );
  }
  if (job.normalZ !== undefined || !z || z.some((value) => value !== z[0]) || z[0] > 0) return [];
  return [
    {
      code: 'normal-z',
      message:
        'the blue channel is empty, so every normal points backward; give normalZ=rebuild for a two-channel map',
    },
  ];
}

/** Widens `channels` of each level by the spread of the normals under its texels. That does not feed the next level. */
export function widenedRoughness(
  chain: Step[],
  normalMap: Source,
  channels: number[],
  job: NormalJob,
): Step[] {
  const own = FORMATS[normalMap.format];
  const read = readSource(normalMap, 'data');
  const finite = isFloat(own) ? converted(read, own, { makeFinite: true }) : read.step;
  checkNormalFormat(FORMATS[finite.format]);
  const rebuildZ = own.channels === 2 || job.normalZ === 'rebuild';
  const unit = recoded(finite, FORMATS.rgba32float, {
    ...ruleBetween(own, own, job),
    rebuildZ,
    signedOutput: true,
  });
  const means = extendChain([resized(unit, chain[0], AREA_MEAN)], chain.length, AREA_MEAN);
  return chain.map((level, index): Step =>
    sameSize(level, unit)
      ? level
      : { kind: 'roughness', inputs: [level, means[index]], channels, ...shapeOf(level) },
  );
}
