// The options that all operations share, where a job cannot act on them.

import { containerOf, holdsBlocks } from '../../core/containers.ts';
import type { Warning } from '../../core/errors.ts';
import { FORMATS, isInteger } from '../../core/formats.ts';
import { traitsOf } from '../../core/job.ts';
import type { Values } from '../../core/operations/operation.ts';
import type { InputJob, runOptions } from '../../core/operations/shared-options.ts';
import type { TextureJob } from './texture-job.ts';
import { noEffect, unused, type Plan, type Source } from './plan.ts';

type SharedJob = InputJob & TextureJob & Values<typeof runOptions>;

function whyNoProfile(job: SharedJob, { declaresFormat, format }: Source): string | undefined {
  if (job.icc !== 'convert' || traitsOf(job).readsProfile) return undefined;
  if (declaresFormat) return 'KTX2, DDS and raw inputs have no profile; the color operation converts them';
  return isInteger(FORMATS[format]) ? 'integers are not colour' : undefined;
}

/** `array` also joins files into one texture, so with several layers it is never idle. */
function whyNoArray(job: SharedJob, source: Source, { header, options }: Plan): string | undefined {
  const { array } = job;
  const { keepsLayers, listsArrays } = traitsOf(job);
  const several = source.layers > (source.cube ? 6 : 1);
  if (array === false && several && header?.array) return 'several layers always make an array';
  if (!array || several) return undefined;
  if (keepsLayers) return 'the chain keeps its own layers';
  if (!header) return listsArrays ? undefined : 'the figures are always a list of layers';
  if (!header.array) return 'the result is one image';
  return containerOf(options).marksArray ? undefined : 'only KTX2 marks one layer as an array';
}

function whyNoPreset(job: SharedJob, { header }: Plan): string | undefined {
  return job.preset && header && !holdsBlocks(containerOf(job))
    ? `container=${job.container} holds no blocks`
    : undefined;
}

function idleInFile(job: SharedJob, { header, blocks, copy, options }: Plan): Warning[] {
  if (!header)
    return unused(
      job,
      ['preset', 'format', 'container', 'encode', 'effort', 'quality', 'minPsnr', 'zstd'],
      'the result is JSON',
    );
  if (copy) return unused(job, ['effort', 'quality'], "the input's blocks are copied");
  if (blocks && /^(etc2|eac)/.test(blocks[0].format))
    return unused(
      job,
      ['quality'],
      'ETC2 and EAC are not optimized for size; encode=etc1s makes small files',
    );
  // One job may serve a folder of mixed textures, of which a preset leaves some uncompressed.
  if (blocks || (options.preset && !job.format && !job.encode)) return [];
  return unused(job, ['effort', 'quality', 'minPsnr'], 'the result is not block-compressed');
}

export function idleOptions(job: SharedJob, source: Source | undefined, plan: Plan): Warning[] {
  const reasons = {
    icc: source && whyNoProfile(job, source),
    array: source && whyNoArray(job, source, plan),
    preset: whyNoPreset(job, plan),
  };
  return [
    ...Object.entries(reasons).flatMap(([name, reason]) => (reason ? [noEffect(name, reason)] : [])),
    ...(job.strict ? [] : unused(job, ['allow'], 'strict is not set')),
    ...idleInFile(job, plan),
  ];
}
