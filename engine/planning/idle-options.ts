// The options that all operations share, where a job cannot act on them.

import type { Warning } from '../../core/errors.ts';
import { FORMATS, isInteger } from '../../core/formats.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import type { TextureJob } from './compression.ts';
import { noEffect, unused, type Plan, type Source } from './plan.ts';

type SharedJob = InputJob & TextureJob;

function whyNoProfile({ op, icc }: SharedJob, { declaresFormat, format }: Source): string | undefined {
  if (icc !== 'convert' || op === 'color') return undefined;
  if (declaresFormat) return 'KTX2 and raw inputs have no profile; the color operation converts them';
  return isInteger(FORMATS[format]) ? 'integers are not colour' : undefined;
}

/** `array` also joins files into one texture, so with several layers it is never idle. */
function whyNoArray({ op, array }: SharedJob, source: Source, { header, options }: Plan): string | undefined {
  const several = source.layers > (source.cube ? 6 : 1);
  if (array === false && several && header?.array) return 'several layers always make an array';
  if (!array || several) return undefined;
  if (op === 'update') return 'the chain keeps its own layers';
  // Harmonics take the form of a list.
  if (!header) return op === 'envmap' ? undefined : 'the figures are always a list of layers';
  if (!header.array) return 'the result is one image';
  return options.container === 'ktx2' ? undefined : 'only KTX2 marks one layer as an array';
}

export function idleOptions(job: SharedJob, source: Source, plan: Plan): Warning[] {
  const reasons = { icc: whyNoProfile(job, source), array: whyNoArray(job, source, plan) };
  return [
    ...Object.entries(reasons).flatMap(([name, reason]) => (reason ? [noEffect(name, reason)] : [])),
    ...(plan.header ? [] : unused(job, ['format', 'container', 'encode', 'zstd'], 'the result is JSON')),
  ];
}
