// What an engine's own materials draw wrongly, though its loader takes the file.

import { transferOf } from '../../../core/color/curve.ts';
import { primariesOf } from '../../../core/color/space.ts';
import {
  blockFormatOf,
  FORMATS,
  isInteger,
  isTranscoded,
  reinterpreted,
  type Format,
} from '../../../core/formats.ts';
import { traitsOf } from '../../../core/job.ts';
import type { Role } from '../../../core/operations/shared-options.ts';
import type { Revision } from '../../../core/revisions.ts';
import type { TextureHeader } from '../../../core/texture.ts';
import { lastStep, type TextureJob } from '../texture-job.ts';
import type { Plan, Source } from '../plan.ts';
import type { Setting } from './remedies.ts';
import { LOADED_FORMATS, widened, type EngineName } from './formats.ts';

export interface Fault {
  code: string;
  problem: string;
  remedy: Setting | string;
  /** The remedy is the default, for a job that leaves its option out. This is what that adds to the recipe. */
  revision?: Revision;
}

/** A planned texture, as a material would take it. */
interface Result {
  engine: EngineName;
  job: TextureJob;
  sources: Source[];
  header: TextureHeader;
  /** As it is written, which may be in blocks. */
  format: Format;
  role: Role;
  step: Record<string, unknown> & { op: string };
}

/** The resolved options of the operation that makes a result. Those of an update are its chain's. */
export function shapingOptions(job: TextureJob, plan: Plan): Result['step'] {
  const last = lastStep(job, plan);
  return { ...last, ...(last.chain as Pick<Plan, 'options'> | undefined)?.options };
}

/** The job's own options, and those of its steps. */
export function givenOptions(job: TextureJob): Record<string, unknown>[] {
  return [job, ...(job.steps ?? [])];
}

export function primariesRemedy({ job, sources: [source] }: Pick<Result, 'job' | 'sources'>): string {
  if (givenOptions(job).some(({ op }) => op === 'color')) return 'give to=srgb';
  const converts = !source.declaresFormat && job.op !== 'update';
  return converts ? 'give icc=convert' : 'convert the input with color first';
}

function primariesFault(result: Result): Fault | undefined {
  const { engine, header } = result;
  const primaries = header.space ? primariesOf(header.space) : header.primaries;
  if (primaries === 'bt709' || (primaries === 'unspecified' && !header.space)) return undefined;
  const name = primaries === 'unspecified' ? 'other' : primaries;
  const problem = `target=${engine} draws colour with sRGB's primaries, and the result has ${name} ones`;
  return { code: 'target-color', problem, remedy: primariesRemedy(result) };
}

/** three.js decodes what a file tags as sRGB. Bevy and Godot decode all 8-bit colour, and no other. */
function curveFault({ engine, header, format, role }: Result): Fault | undefined {
  const code = 'target-color';
  const srgb = format.encoding === 'srgb';
  if (role !== 'color') {
    const problem = `target=${engine} does not decode data, and ${format.name} encodes it as sRGB`;
    const plain = isTranscoded(format.codec) ? FORMATS.rgba8unorm : reinterpreted(format, 'unorm');
    return srgb
      ? { code, problem, remedy: { format: format.codec ? plain!.name : 'rgba16float' } }
      : undefined;
  }
  if (engine === 'three' && srgb && header.primaries === 'unspecified') {
    const problem = 'target=three does not decode sRGB whose primaries are unspecified';
    return { code, problem, remedy: 'tag the input first, with color from=srgb' };
  }
  const decodes = srgb || (engine !== 'three' && format.encoding === 'unorm' && format.bits[0] === 8);
  const [drawn, name] = decodes ? ['srgb', 'sRGB'] : ['linear', 'linear light'];
  const stored = header.space ? transferOf(header.space.curves) : 'linear';
  if (srgb || stored === drawn) return undefined;
  return {
    code,
    problem: `target=${engine} takes colour in ${format.name} as ${name}, and the result has another curve`,
    remedy: { format: format.codec ? widened(format, 'color') : 'rgba16float' },
    revision: 'target-curve/1',
  };
}

/** Why a material needs more channels than the format has, if it does. */
function missingChannels({ engine, sources: [source], format, role }: Result): string | undefined {
  if (format.channels > 2) return undefined;
  if (role === 'normal')
    return engine === 'bevy' && format.encoding !== 'unorm' ? 'rebuilds Z only for unorm normals' : undefined;
  if (format.channels === 2 && FORMATS[source.format].channels === 2) return undefined;
  if (role === 'color') return 'takes colour from R, G and B';
  // Godot's materials read data from R, or from the channel that they are told.
  return engine === 'godot' ? undefined : 'takes roughness from G and metalness from B';
}

function channelsFault(result: Result): Fault | undefined {
  const { engine, format, role, step } = result;
  const need = missingChannels(result);
  if (!need) return undefined;
  const code = 'target-channels';
  const problem = `target=${engine} ${need}, and ${format.name} has only ${format.channels === 1 ? 'R' : 'R and G'}`;
  const remedy = { format: widened(format, role) };
  if (role === 'normal' && !traitsOf(step).keepsNormals)
    return {
      code,
      problem,
      remedy: `follow it with pack, and give that role=normal and format=${remedy.format}`,
    };
  if (role === 'data' && format.channels === 2 && step.op !== 'update')
    return { code, problem, remedy: `give role=normal for a normal map, or else format=${remedy.format}` };
  return { code, problem, remedy, revision: 'target-channels/1' };
}

function normalsFault({ engine, format, role, step }: Result): Fault | undefined {
  if (role !== 'normal') return undefined;
  const code = 'target-normals';
  const swizzle = (step.swizzle as string | undefined) ?? 'rgba';
  const holds = (count: number): boolean => new Set(swizzle.slice(0, count).match(/[rgba]/g)).size === count;
  const needsZ = engine !== 'godot' && format.channels > 2 && step.normalZ !== 'rebuild';
  if (!holds(needsZ ? 3 : 2)) {
    const problem = `target=${engine} takes a normal from R, G and B, and swizzle=${swizzle} does not store it there`;
    return { code, problem, remedy: holds(2) ? 'give normalZ=rebuild' : 'leave out swizzle' };
  }
  if (format.encoding !== 'snorm' && (format.encoding !== 'float' || step.normalRange !== 'signed'))
    return undefined;
  const plain = LOADED_FORMATS[engine].includes('rgba16unorm') ? 'rgba16unorm' : 'rgba8unorm';
  const unsigned = format.codec ? 'bc5-rg-unorm' : plain;
  return {
    code,
    problem: `target=${engine} takes normals from 0 to 1, and this ${format.name} holds them from −1 to 1`,
    remedy: traitsOf(step).keepsNormals
      ? { format: unsigned }
      : `follow it with pack, and give that role=normal and format=${unsigned}`,
  };
}

function alphaFault({ engine, job, sources, header, format }: Result): Fault | undefined {
  if (!header.premultiplied || format.codec === 'bc1' || !sources.some(({ hasAlpha }) => hasAlpha))
    return undefined;
  // EXR calls any fourth channel alpha, so stated data is not divided by it. An opaque result has no edges.
  const isExempt = ({ role = 'color', roughness, alpha, flatten }: Record<string, unknown>): boolean =>
    role !== 'color' || roughness !== undefined || alpha === 'opaque' || flatten !== undefined;
  if (givenOptions(job).some(isExempt)) return undefined;
  return {
    code: 'target-alpha',
    problem: `target=${engine} blends straight alpha by default, so premultiplied colour gets dark edges`,
    remedy: { outputAlpha: 'straight' },
    revision: 'target-alpha/1',
  };
}

/** Godot's renderer samples every BC1 texture as BC1_RGB. */
function cutOutFault({ engine, sources, format }: Result, { blocks }: Plan): Fault | undefined {
  if (engine !== 'godot' || format.codec !== 'bc1' || !blocks?.[0].alphaThreshold) return undefined;
  if (!sources.some(({ hasAlpha }) => hasAlpha)) return undefined;
  return {
    code: 'target-alpha',
    problem: 'target=godot draws BC1 opaque, so clear texels are black',
    remedy: 'use format=bc7 or format=bc3',
  };
}

/** three.js has meshes whose v runs upward, so either order can be right there. */
function rowsFault({ engine, job, header }: Result): Fault | undefined {
  if (!header.bottomUp || engine === 'three') return undefined;
  const stated = job.op === 'update' ? `make the chain again with target=${engine}` : 'leave out flipY';
  return {
    code: 'target-rows',
    problem: `target=${engine} takes the first row as the top, so the result is drawn upside down`,
    remedy: job.flipY || job.op === 'update' ? stated : { flipY: false },
    revision: 'target-rows/1',
  };
}

/** Integers, volumes, the BRDF table, Hi-Z and other folds have none: they are for shaders of one's own. */
export function materialFaults(engine: EngineName, job: TextureJob, sources: Source[], plan: Plan): Fault[] {
  const header = plan.header!;
  const format = blockFormatOf(plan.options) ?? FORMATS[header.format];
  const step = shapingOptions(job, plan);
  if (isInteger(format) || header.depth || step.op === 'brdf' || (step.reduction ?? 'average') !== 'average')
    return [];
  // A sky's role says how its input is read. The result is always light.
  const isLight = step.op === 'envmap' || step.op === 'atlas';
  const role = isLight ? 'color' : ((step.role as Role | undefined) ?? 'color');
  const result = { engine, job, sources, header, format, role, step };
  return [
    primariesFault(result) ?? curveFault(result),
    normalsFault(result) ?? channelsFault(result),
    cutOutFault(result, plan) ?? alphaFault(result),
    rowsFault(result),
  ].filter((fault) => fault !== undefined);
}
