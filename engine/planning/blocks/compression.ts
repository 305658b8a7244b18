// Block compression. An operation is planned for plain texels, and its finished levels are compressed.

import { checkZstdLength } from '../../../codecs/zstd.ts';
import { containerOf, containerNames, DEFAULT_CONTAINER, holdsFormat } from '../../../core/containers.ts';
import { refuse, type Warning } from '../../../core/errors.ts';
import { codecNamed, SHORT_NAMES, type ShortName } from '../../../core/format-names.ts';
import {
  blockFormatOf,
  FORMATS,
  isFloat,
  isTranscoded,
  reinterpreted,
  type EncodedCodec,
  type Format,
  type FormatName,
} from '../../../core/formats.ts';
import { traitsOf } from '../../../core/job.ts';
import type { Values } from '../../../core/operations/operation.ts';
import { outputOptions } from '../../../core/operations/shared-options.ts';
import type { Revision } from '../../../core/revisions.ts';
import { imageBytes, imageCount, type TextureHeader } from '../../../core/texture.ts';
import { withBlockSteps } from './steps.ts';
import { lastStep, resolvedSteps, type PlanWith, type TextureJob } from '../texture-job.ts';
import { texelsFor } from './texels.ts';
import { planEtc1s } from './etc1s.ts';
import { inTermsOf } from './format-wording.ts';
import { mixedProbeWarnings } from './mixed-probes.ts';
import { writtenFormat, type Plan, type Source } from '../plan.ts';
import { formatRemedy } from '../targets/remedies.ts';
import { rdoQuality, withQuality } from './quality.ts';
import { deepFormat, storedAs } from './stored-as.ts';

/** Its `format` may still be a short name. */
type GivenJob = Omit<TextureJob, 'format'> & Pick<Values<typeof outputOptions>, 'format'>;

/** An id changes with anything that changes its encoder's blocks. */
const RECIPES: Record<EncodedCodec | 'etc1s', Revision> = {
  bc1: 'bc1/1',
  bc3: 'bc3/1',
  bc4: 'bc4/1',
  bc5: 'bc5/1',
  bc6h: 'bc6h/1',
  bc7: 'bc7/1',
  etc2: 'etc2/1',
  eac: 'eac/1',
  astc: 'astc/1',
  uastc: 'uastc/1',
  etc1s: 'etc1s/1',
};
const TRANSCODED_TEXELS: FormatName[] = ['rgba8unorm-srgb', 'rgba8unorm'];
export const UASTC_ZSTD = 9;

/** A pipeline's result has the format of its last step, so that is the one to compress or to check. */
function withFormatOfLastStep(job: GivenJob): GivenJob {
  if (!job.steps) return job;
  const formats = job.steps.map(({ format }) => outputOptions.format.safeParse(format).data);
  const format = formats.pop();
  const early = formats.findIndex(codecNamed);
  if (early >= 0)
    refuse(`step ${early + 1}: only the last step can be compressed; leave out format=${formats[early]}`);
  if (!format) return job;
  if (job.format && job.format !== format)
    refuse('format is also given beside steps, with another value; give it once');
  return {
    ...job,
    format,
    steps: [...job.steps.slice(0, -1), { ...job.steps[job.steps.length - 1], format: undefined }],
  };
}

function holdsColor(job: TextureJob, plan: Plan): boolean {
  const { role } = lastStep(job, plan);
  if (plan.header && FORMATS[plan.header.format].encoding === 'srgb') return true;
  return role === undefined ? plan.header?.primaries !== 'unspecified' : role === 'color';
}

/** The job with the full name of its result's format. */
export function withFullFormat(given: GivenJob, planWith: PlanWith): TextureJob {
  const { format, ...job } = withFormatOfLastStep(given);
  if (format === undefined || !(format in SHORT_NAMES))
    return { ...job, format: format as FormatName | undefined };
  const plain = FORMATS[SHORT_NAMES[format as ShortName]];
  const refused = traitsOf(job.steps?.at(-1) ?? job).refusesCompression;
  return {
    ...job,
    format: (!refused && holdsColor(job, planWith(job)) ? reinterpreted(plain, 'srgb')! : plain).name,
  };
}

function planTranscoded(given: TextureJob, planWith: PlanWith): Plan {
  const { format, encode } = given;
  if (format && !TRANSCODED_TEXELS.includes(format)) {
    refuse(
      `encode=${encode} holds ${TRANSCODED_TEXELS.join(' or ')}, not ${format}; leave out format=${format}, or encode=${encode}`,
    );
  }
  const planRgba8: PlanWith = (job) => {
    const plan = planWith(job);
    if (!plan.header) return planWith(given);
    if (TRANSCODED_TEXELS.includes(plan.header.format)) return plan;
    return planWith({ ...job, format: holdsColor(job, plan) ? 'rgba8unorm-srgb' : 'rgba8unorm' });
  };
  if (encode === 'etc1s') return planEtc1s(given, planRgba8);
  return planRgba8(containerOf(given).zstd ? { ...given, zstd: given.zstd ?? UASTC_ZSTD } : given);
}

function planTexels(job: TextureJob, format: Format, deep: boolean, planWith: PlanWith): Plan {
  const { name } = texelsFor(format, deep);
  // `quality` asks for a smaller file, which takes a compressor. Other containers are left to an archive.
  const zstd =
    job.zstd ?? (rdoQuality(job, format) !== undefined && containerOf(job).zstd ? UASTC_ZSTD : undefined);
  return inTermsOf(
    format.name,
    [name],
    planWith,
  )({ ...job, format: name, zstd, storedAs: storedAs(job, format) });
}

function depthRemedy({ target }: TextureJob, deep: Format): string {
  if (!isFloat(deep))
    return 'bc4 and bc5 encode one or two channels from all their bits, and an uncompressed format keeps them';
  return `${target === 'three' ? '' : 'bc6h, '}rgb9e5ufloat or rgba16float keeps HDR`;
}

function depthWarnings(
  job: TextureJob,
  sources: Source[],
  { format }: TextureHeader,
  name: string,
): Warning[] {
  const deep = deepFormat({}, sources);
  if (!deep || FORMATS[format].bits[0] > 8) return [];
  const remedy = formatRemedy(job, 'precision-lost', depthRemedy(job, deep));
  const message = `${name} holds 8-bit values from 0 to 1, and the input is ${deep.name}, so its values lose precision; ${remedy}`;
  return [{ code: 'precision-lost', message }];
}

function foldWarnings(job: TextureJob, plan: Plan, name: string): Warning[] {
  if (resolvedSteps(job, plan).every(({ reduction = 'average' }) => reduction === 'average')) return [];
  const remedy = formatRemedy(job, 'not-conservative', 'use an uncompressed format');
  const message = `${name} is lossy, so a texel may not bound those that it covers; ${remedy}`;
  return [{ code: 'not-conservative', message }];
}

export function planCompression(job: TextureJob, sources: Source[], planWith: PlanWith): Plan {
  const { format, encode, effort = 'normal', minPsnr, container = DEFAULT_CONTAINER } = job;
  const transcoded = isTranscoded(encode);
  if (!transcoded && !codecNamed(format)) return planWith(job);
  const name = transcoded ? `encode=${encode}` : `format=${format}`;
  const objection = traitsOf(job.steps?.at(-1) ?? job).refusesCompression;
  if (objection) refuse(`${job.target === 'gltf' ? 'target=gltf' : name} ${objection}`);
  const holders = containerNames((other) => holdsFormat(other, transcoded ? 'uastc-4x4-unorm' : format!));
  if (encode !== 'etc1s' && !holders.includes(container))
    refuse(
      `container=${container} cannot hold the blocks of ${name}; use ${holders.slice(0, -1).join(', ')} or ${holders.at(-1)}`,
    );

  const plan = transcoded
    ? planTranscoded(job, inTermsOf(encode.toUpperCase(), TRANSCODED_TEXELS, planWith))
    : planTexels(job, FORMATS[format!], deepFormat(job, sources) !== undefined, planWith);
  const { header } = plan;
  if (!header) return plan;
  const naming = transcoded ? { format: header.format, encode } : { format, encode: undefined };
  const blocks = blockFormatOf(naming)!;
  const recipe = RECIPES[blocks.codec as EncodedCodec];

  const compressed = {
    ...plan,
    recipe: `${plan.recipe}+${recipe}`,
    options: { ...plan.options, ...naming, effort },
    warnings: [
      ...plan.warnings,
      ...depthWarnings(job, sources, header, name),
      ...foldWarnings(job, plan, name),
      ...mixedProbeWarnings(plan, blocks),
    ],
  };
  const quality = rdoQuality(job, blocks);
  const encoding = { ...storedAs(job, blocks), effort, quality, minPsnr, target: job.target };
  return withBlockSteps(withQuality(compressed, quality), encoding);
}

export function checkZstd(plan: Plan): void {
  const { header, options } = plan;
  if (header && options.zstd !== undefined)
    checkZstdLength(imageCount(header, 0) * imageBytes({ ...header, format: writtenFormat(plan)! }));
}
