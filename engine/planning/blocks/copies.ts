// A compressed input. Its blocks are copied where a job leaves its levels as they are, since encoding them again would
// lose more.

import { containerOf, holdsFormat } from '../../../core/containers.ts';
import { TexkilnError, type Warning } from '../../../core/errors.ts';
import { FORMATS, isFloat, isTranscoded, reinterpreted, type Format } from '../../../core/formats.ts';
import type { Step } from '../../../core/steps/step.ts';
import { planCompression, UASTC_ZSTD } from './compression.ts';
import type { PlanWith, TextureJob } from '../texture-job.ts';
import { unused, type Plan, type Source } from '../plan.ts';

export const KEEPS_LEVELS = ['mips', 'pack'];

/** The same blocks as sRGB, or not. */
function asEncoded(blocks: Format, { encoding }: Format): Format | undefined {
  return blocks.encoding === encoding ? blocks : reinterpreted(blocks, encoding);
}

/** Whether the job's format, container and target leave room for these blocks. */
function allows(job: TextureJob, blocks: Format): boolean {
  const { format, encode, target } = job;
  if (!holdsFormat(containerOf(job), blocks.name) || (blocks.readOnly && (target ?? encode))) return false;
  // Only KTX2 has a place for the codebooks of ETC1S, and a layer may be coded from the one before.
  if (blocks.codec === 'etc1s' && (!containerOf(job).zstd || job.onlyLayer !== undefined)) return false;
  if (isTranscoded(encode)) return blocks.codec === encode && !(format && FORMATS[format].codec);
  if (format) return asEncoded(blocks, FORMATS[format])?.name === format;
  return encode === undefined || !isTranscoded(blocks.codec);
}

/** The level of the input that a step keeps as it is. A crop that flips nothing is one slice of a volume. */
function keptLevel(step: Step): number | undefined {
  if (step.kind === 'crop' && !step.mirrorY) return keptLevel(step.inputs[0]);
  return step.kind === 'source' && step.operand === 0 ? step.level : undefined;
}

/** Nothing if the job is refused in these texels. Its usual plan then says why, in the job's own terms. */
function planInTexels(job: TextureJob, blocks: Format, planWith: PlanWith): Plan | undefined {
  const format = job.format && FORMATS[job.format].texels;
  const usual = blocks.codec === 'uastc' && containerOf(job).zstd ? UASTC_ZSTD : undefined;
  const zstd = blocks.codec === 'etc1s' ? undefined : (job.zstd ?? usual);
  try {
    return planWith({
      ...job,
      format,
      zstd,
      nonFinite: job.nonFinite ?? (isFloat(blocks) ? 'keep' : undefined),
    });
  } catch (error) {
    if (error instanceof TexkilnError) return undefined;
    throw error;
  }
}

function planCopy(job: TextureJob, [source, ...others]: Source[], planWith: PlanWith): Plan | undefined {
  const own = source?.blocks && FORMATS[source.blocks];
  if (!own || others.length > 0 || !KEEPS_LEVELS.includes(job.op) || !allows(job, own)) return undefined;
  const plan = planInTexels(job, own, planWith);
  const levels = plan?.levels.map(keptLevel);
  if (!plan?.header || !levels?.every((level) => level !== undefined)) return undefined;
  const { name, codec, texels, readOnly } = asEncoded(own, FORMATS[plan.header.format])!;
  const naming = isTranscoded(codec) && !readOnly ? { format: texels, encode: codec } : { format: name };
  return {
    ...plan,
    recipe: `${plan.recipe}+copy/1`,
    options: { ...plan.options, ...naming },
    warnings: [
      ...plan.warnings,
      ...(codec === 'etc1s' ? unused(job, ['zstd'], 'ETC1S is supercompressed already') : []),
    ],
    copy: {
      format: name,
      levels,
      onlyLayer: job.onlyLayer,
      needsTexels: !source.declaresFormat || plan.options.role === 'normal' || plan.counted !== undefined,
    },
    conclude: (computed) => ({ ...plan.conclude(computed), hasAlpha: source.hasAlpha }),
  };
}

function lossWarnings(job: TextureJob, sources: Source[], { header, blocks }: Plan): Warning[] {
  const input = sources.find(({ compressedAs }) => compressedAs)?.compressedAs;
  if (!input || !header) return [];
  if (blocks) {
    const message = `the input is ${input}, which is lossy, and compressing it again loses more; start from the original image, or give allow=recompressed`;
    return [{ code: 'recompressed', message }];
  }
  const isUnasked =
    !job.format && !job.encode && KEEPS_LEVELS.includes(job.op) && containerOf(job).levels !== 'one';
  if (!isUnasked) return [];
  const copying =
    job.op === 'mips' && sources[0].blocks ? ", or use pack to copy the input's own levels" : '';
  const message = `the input is ${input}, and this job cannot copy its blocks, so the result is ${header.format}; give a format${copying}`;
  return [{ code: 'decompressed', message }];
}

/** Copies the input's blocks where it can, and otherwise compresses the result if the job asks for that. */
export function planBlocks(job: TextureJob, sources: Source[], planWith: PlanWith): Plan {
  const copy = planCopy(job, sources, planWith);
  if (copy) return copy;
  const plan = planCompression(job, sources, planWith);
  return { ...plan, warnings: [...plan.warnings, ...lossWarnings(job, sources, plan)] };
}
