// The job that should have made a candidate. What the user leaves open is taken from the candidate.

import { refuse, TexkilnError } from '../../../core/errors.ts';
import { FORMATS, reinterpreted, type FormatName } from '../../../core/formats.ts';
import { OPERATIONS, parseJob, type Job } from '../../../core/job.ts';
import type { Limits } from '../../../core/limits.ts';
import type { SourceInfo } from '../../../core/source.ts';
import { describeExtent, fullChainLength, levelExtent, levelSize } from '../../../core/texture.ts';
import { sameSize } from '../../operations/mips/resize.ts';
import { prepare, type Prepared } from '../../run/prepare.ts';
import { holdsChannelsOf, levelBytes } from '../../run/verification/stored-images.ts';
import type { RunOptions } from '../../types.ts';
import { heldFormat, isPicture, type Candidate } from './open.ts';
import { checkShape, rawLevelCount } from './shape.ts';

type Options = Record<string, unknown>;

/** A `role` that is given says whether 8-bit codes are sRGB, whatever the candidate is labelled. So does the job, if it has no label. */
function formatFor(job: Options, natural: FormatName, like: SourceInfo): FormatName {
  const stored = heldFormat(like);
  if (isPicture(like) && holdsChannelsOf(stored, natural)) return natural;
  const isByte = (name: FormatName): boolean => /^(rgba|bgra)8unorm/.test(FORMATS[name].texels);
  if ((job.role === undefined && like.declaresFormat) || !isByte(natural) || !isByte(stored)) return stored;
  return reinterpreted(FORMATS[stored], FORMATS[natural].encoding)!.name;
}

/** The options that turn the job's own result into one like this. */
function optionsLike(like: SourceInfo, job: Options, { plan, files }: Prepared): Options {
  const natural = plan.header!;
  const options = {
    format: formatFor(job, natural.format, like),
    // These say what alpha and the row order mean in them.
    ...(isPicture(like)
      ? { container: like.fileType }
      : { outputAlpha: like.premultiplied ? 'premultiplied' : undefined }),
  };
  if (job.onlyLevel !== undefined) return options;
  const onlyLevel = isPicture(like)
    ? plan.levels.findIndex((_, level) => sameSize(levelSize(natural, level), like))
    : -1;
  if (onlyLevel >= 0) return { ...options, onlyLevel };
  if (sameSize(natural, like)) return options;
  const half = files.length > 0 && sameSize(levelExtent(files[0][0].info, 1), like);
  return { ...options, size: half ? 'half' : describeExtent(like), faceSize: like.width };
}

export async function prepareFor(
  candidate: Candidate,
  job: Job,
  limits: Limits,
  parts: RunOptions['parts'],
): Promise<Prepared> {
  const { info, inputs, ownSource, bytes } = candidate;
  // A compressed candidate is held to `minPsnr`, also where the job is planned in texels.
  const given: Options = { ...job, ...(candidate.compressedAs && { minPsnr: undefined }) };
  const withDefaults = (defaults: Options): Promise<Prepared> => {
    const known = Object.entries(defaults).filter(([name]) => name in OPERATIONS[job.op].options);
    return prepare(parseJob({ ...Object.fromEntries(known), ...given, verify: true }), inputs, limits, parts);
  };
  const natural = await withDefaults({});
  if (natural.plan.earlier)
    refuse(
      'a candidate cannot be judged across a step that makes or joins cube faces; give the result of that step as the source, and the steps after it',
    );
  if (!natural.plan.header) return natural;
  const like = info ?? ownSource;
  const defaults = like ? optionsLike(like, given, natural) : {};
  const { plan } = await withDefaults(defaults);
  // A count that the job's size does not have is left for `checkShape` to explain.
  const levels = info
    ? Math.min(info.levelCount, fullChainLength(plan.header!))
    : rawLevelCount(levelBytes(plan), bytes.length);
  const prepared = await withDefaults(
    (given.onlyLevel ?? defaults.onlyLevel) === undefined ? { ...defaults, levels } : defaults,
  );
  checkShape(prepared.plan, info ?? bytes.length);
  if (ownSource && prepared.plan.levels.length === 1) {
    throw new TexkilnError(
      'bad-request',
      'the candidate has one level and is its own source, so there is nothing to judge; give the source image',
    );
  }
  return prepared;
}
