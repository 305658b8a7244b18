// `preset`: the options that a job leaves out, chosen by what its texture holds and by what its target loads.

import { containerOf, holdsBlocks, holdsFormat } from '../../../core/containers.ts';
import { refuse } from '../../../core/errors.ts';
import { codecNamed } from '../../../core/format-names.ts';
import { FORMATS, isFloat, isInteger, isTranscoded, type FormatName } from '../../../core/formats.ts';
import { traitsOf } from '../../../core/job.ts';
import { outputOptions } from '../../../core/operations/shared-options.ts';
import { PRESETS, type PresetOptions, type TextureKind } from '../../../core/presets.ts';
import type { TextureHeader } from '../../../core/texture.ts';
import { KEEPS_LEVELS } from '../blocks/copies.ts';
import { withFullFormat } from '../blocks/compression.ts';
import { resolvedSteps, type PlanWith, type TextureJob } from '../texture-job.ts';
import { alphaDropped } from '../alpha/dropped-alpha.ts';
import type { Plan, Source } from '../plan.ts';
import { givenOptions, shapingOptions } from './faults.ts';
import { LOADED_FORMATS, substitute, UNLOADED_BLOCKS } from './formats.ts';
import { isWholeBlocks, resizedToBlocks } from './sizes.ts';
import { ifTranslucent } from '../alpha/translucency.ts';

type Row = Record<TextureKind, PresetOptions>;
type Chosen = Pick<TextureJob, 'format' | 'encode' | 'quality' | 'zstd' | 'size'>;

/** What a job makes without its preset. */
interface Uncompressed {
  job: TextureJob;
  sources: Source[];
  header: TextureHeader;
  role: unknown;
  kind: TextureKind;
}

const BLOCKS_4X4 = FORMATS['uastc-4x4-unorm'];

function isPack(job: TextureJob): boolean {
  return (job.steps?.at(-1) ?? job).op.toLowerCase() === 'pack';
}

/** `pack` writes packed HDR whatever it is given, where `mips` keeps the input's format. */
function inOwnFormat(job: TextureJob): TextureJob {
  if (!isPack(job)) return job;
  return job.steps
    ? { ...job, steps: [...job.steps.slice(0, -1), { ...job.steps.at(-1), op: 'mips' }] }
    : { ...job, op: 'mips' };
}

/**
 * A header cannot tell a real alpha channel from an opaque one, so the job must. `pack` bleeds lightmaps, whose alpha
 * only marks the texels that were baked.
 */
function asksForAlpha(job: TextureJob, sources: Source[]): boolean {
  const asks = ({ alpha = 'opaque', alphaCutoff, bleed }: Record<string, unknown>): boolean =>
    alpha !== 'opaque' || alphaCutoff !== undefined || (bleed === true && !isPack(job));
  return sources.some(({ hasAlpha }) => hasAlpha) && givenOptions(job).some(asks);
}

/** Whether some block would hold texels of two tiles of an atlas. */
function mixesTiles({ op, tileSize, border }: Record<string, unknown>): boolean {
  return op === 'atlas' && (Number(tileSize) + 2 * Number(border)) % BLOCKS_4X4.blockWidth !== 0;
}

/** Bounds, such as a Hi-Z, and tables that a shader looks up. */
function makesExactValues(step: { op: string; reduction?: unknown }): boolean {
  const { refusesCompression, takesNoInput = false } = traitsOf(step);
  return refusesCompression !== undefined || takesNoInput || (step.reduction ?? 'average') !== 'average';
}

function kindOf(job: TextureJob, sources: Source[], plan: Plan): TextureKind {
  const header = plan.header!;
  const format = FORMATS[header.format];
  const { role = 'color' } = shapingOptions(job, plan);
  // A pipeline's later steps store what the earlier ones made, as in hiz and then pack.
  const steps = resolvedSteps(job, plan);
  if (steps.some(makesExactValues) || steps.some(mixesTiles) || isInteger(format) || header.depth)
    return 'exact';
  const movesChannels = givenOptions(job).some(({ swizzle, combine }) => swizzle ?? combine);
  const needsAlpha = asksForAlpha(job, sources);
  if (role === 'normal') return movesChannels || needsAlpha ? 'data' : 'normal';
  // A sky's role says how its input is read. The result is always light.
  if (isFloat(format) && steps.some((step) => traitsOf(step).readsSkies)) return 'hdr';
  if (role === 'color') {
    // 16-bit sRGB is kept in half floats, but has no values above 1.
    const isHdr = isFloat(format) && !sources.every((source) => source.format.endsWith('16unorm'));
    return isHdr ? (needsAlpha ? 'exact' : 'hdr') : 'color';
  }
  // Floats and signed values have no range that blocks could be fitted to.
  if (format.encoding !== 'unorm' && format.encoding !== 'srgb') return 'exact';
  const isGrey = !movesChannels && sources.every(({ grey, hasAlpha }) => grey && !hasAlpha);
  if (format.channels === 1 || isGrey) return 'oneChannel';
  return format.channels === 2 ? 'twoChannels' : 'data';
}

/** For a job that names its format. The quality of ETC1S has a scale of its own, and keeps its default. */
function settingsFor({ encode, format }: TextureJob, { data, exact }: Row): Chosen {
  if (encode === 'etc1s') return {};
  const { quality, zstd } = encode === 'uastc' || codecNamed(format) ? data : exact;
  return { quality, zstd };
}

/** Whether every GPU that the preset is for reads these blocks. */
function suitsPreset({ preset }: TextureJob, blocks: FormatName): boolean {
  const { codec } = FORMATS[blocks];
  if (isTranscoded(codec)) return true;
  return blocks.startsWith('bc') ? preset === 'desktop' : preset === 'mobile' && codec !== 'uastc-hdr';
}

/** For an uncompressed result. Without a format, `pack` would write packed HDR, and an input's blocks may be copied. */
function ownFormat({ job, sources: [source], header, role }: Uncompressed): FormatName | undefined {
  const wouldCopyWrongly =
    source?.blocks && !suitsPreset(job, source.blocks) && KEEPS_LEVELS.includes(job.op);
  if (!wouldCopyWrongly && (!isPack(job) || source.compressedAs)) return undefined;
  const { target } = job;
  if (!target || target === 'gltf' || LOADED_FORMATS[target].includes(header.format)) return header.format;
  return substitute(FORMATS[header.format], target, role) ?? header.format;
}

/** The preset's options for this kind, unless the target or the container has no use for those. */
function optionsFor({ job: { target, container = 'ktx2' }, kind }: Uncompressed, row: Row): PresetOptions {
  const own = row[kind];
  if (target === 'gltf') return own.encode ? own : { ...row.data, format: undefined, encode: 'uastc' };
  if (own.encode === 'etc1s' && (target === 'bevy' || container !== 'ktx2')) return row.data;
  // Their materials read roughness from G, and metalness from B.
  return kind === 'oneChannel' && container === 'ktx2' && (target === 'three' || target === 'bevy')
    ? row.data
    : own;
}

/** The nearest choice that an engine's KTX2 loader takes. Nothing if it takes no blocks of this size. */
function loadable({ job, header }: Uncompressed, chosen: Chosen): Chosen | undefined {
  const { target, container = 'ktx2' } = job;
  if (!target || target === 'gltf' || container !== 'ktx2') return chosen;
  let format = chosen.format && (UNLOADED_BLOCKS[target][chosen.format] ?? chosen.format);
  if (target === 'godot' || !(chosen.encode ?? codecNamed(format))) return { ...chosen, format };
  if (format && isWholeBlocks(header, FORMATS[format])) return { ...chosen, format };
  // No power of two is a multiple of 6, and resizing every such texture would blur it.
  format = format?.replace('6x6', '4x4') as FormatName | undefined;
  if (isWholeBlocks(header, BLOCKS_4X4)) return { ...chosen, format };
  const size = resizedToBlocks(job, header, BLOCKS_4X4);
  return size ? { ...chosen, format, size } : undefined;
}

function choose(result: Uncompressed, row: Row, planWith: PlanWith): Chosen {
  const { job } = result;
  const own = optionsFor(result, row);
  const uncompressed = { ...row.exact, format: ownFormat(result) };
  if (own.encode ? job.encode === 'none' : !own.format) return uncompressed;
  const { format } = withFullFormat({ ...job, format: outputOptions.format.parse(own.format) }, planWith);
  if (!holdsFormat(containerOf(job), format ?? BLOCKS_4X4.name))
    refuse(
      `container=${job.container} cannot hold the blocks of preset=${job.preset}; use ktx2, or preset=desktop`,
    );
  return loadable(result, { ...own, format }) ?? uncompressed;
}

/** BC5 drops a normal map's alpha without a word where a job names it. Here nobody has. */
function withAlphaCheck({ job, sources: [source], kind }: Uncompressed, plan: Plan): Plan {
  const isMeant = givenOptions(job).some(({ alpha }) => alpha === 'opaque');
  if (kind !== 'normal' || plan.options.format !== 'bc5-rg-unorm' || isMeant) return plan;
  const warning = alphaDropped(`preset=${job.preset} stores only a normal's X and Y`, 'use format=bc7');
  return ifTranslucent(source, plan, { warning });
}

/** `planPlain` plans texels alone, and `planWith` a whole job. */
export function planPreset(
  job: TextureJob,
  sources: Source[],
  planPlain: PlanWith,
  planWith: PlanWith,
): Plan {
  const { preset } = job;
  if (!preset || !holdsBlocks(containerOf(job))) return planWith(job);
  const row = PRESETS[preset];
  const planChosen = (chosen: Chosen): Plan => {
    const { format = chosen.format, encode = chosen.encode, quality = chosen.quality } = job;
    const { container = traitsOf(job.steps?.at(-1) ?? job).defaultContainer } = job;
    // One job may serve a folder of mixed textures, so its zstd is not at fault where the preset chooses ETC1S.
    const givenZstd = chosen.encode === 'etc1s' ? undefined : job.zstd;
    const zstd = givenZstd ?? (containerOf({ container }).zstd ? chosen.zstd : undefined);
    const plan = planWith({ ...job, ...chosen, format, encode, quality, zstd });
    return plan.header ? { ...plan, options: { ...plan.options, preset } } : plan;
  };
  if (job.format || isTranscoded(job.encode)) return planChosen(settingsFor(job, row));

  const plain = planPlain(inOwnFormat(job));
  if (!plain.header) return planWith(job);
  const { role } = shapingOptions(job, plain);
  const result = { job, sources, header: plain.header, role, kind: kindOf(job, sources, plain) };
  return withAlphaCheck(result, planChosen(choose(result, row, planPlain)));
}
