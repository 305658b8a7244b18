import type { Warning } from '../../core/errors.ts';
import type { FormatName } from '../../core/formats.ts';
import type { Job } from '../../core/job.ts';
import type { Revision } from '../../core/revisions.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { BlockStep } from '../../core/steps/blocks.ts';
import type { Counts } from '../../core/steps/counts.ts';
import type { FigureRule } from '../../core/steps/figures.ts';
import type { Arrangement } from '../../core/steps/host.ts';
import type { ProbeGrid } from '../../core/steps/probes.ts';
import type { Step } from '../../core/steps/step.ts';
import type { Image, TextureHeader } from '../../core/texture.ts';

/** An input texture, before it is decoded. Files that are stacked as layers are one source. */
export interface Source extends SourceInfo {
  /** Of its first file. */
  name: string | undefined;
  /** The name of each layer's file. */
  layerNames: (string | undefined)[];
  /** The `taggedTransfer` of each of its files, where it has several. */
  layerTransfers?: SourceInfo['taggedTransfer'][];
  /** The lossy format of its first file that has one. It has `blocks` only if all its files have the same. */
  compressedAs?: string;
  /** Its number among the job's sources. */
  operand: number;
  /** The layer of its files that it starts at, where it is only some of them. */
  firstLayer?: number;
  /** How its file's texels are turned or flipped. `width` and `height` are those of the outcome. */
  arrangement?: Arrangement;
  /** The steps that make its levels, where it is not simply a file. */
  steps?: Step[];
}

/** What a planner has beside the job. */
export interface Operands {
  /** One source, or one for each input when the job combines them. None, if the operation takes no input. */
  sources: Source[];
  /** The parts that are images, by name. */
  images: Record<string, Source | undefined>;
  /** The other parts, by name. */
  files: Record<string, Uint8Array | undefined>;
}

export interface Findings {
  warnings: Warning[];
  figures: Record<string, unknown>;
  /** Some texel of a compressed result is translucent. */
  hasAlpha?: boolean;
}

/** What running a plan's steps gave. */
export interface Computed {
  /** Level 0 of the first input's first layer, as it was decoded. Not for an operation without input. */
  firstImage: Image;
  /** `images[level][run]`. Empty where only their blocks were asked for. */
  images: Image[][];
  /** Summed over the runs. */
  countsByStep: Map<Step, Counts>;
}

/** Everything about a job that headers decide. */
export interface Plan {
  /** The algorithm's versioned id. A change to the bytes that it gives needs a new one. */
  recipe: string;
  /** The corrections that change this job's result. `planJob` adds them to `recipe`, with those of the sources. */
  revisions?: Revision[];
  /** Those that turned out to change nothing in these texels. The result's id is without them. */
  idleRevisions?: (computed: Computed) => Revision[];
  /** Every option that shapes the result, with defaults filled in. */
  options: Record<string, unknown>;
  warnings: Warning[];
  /** The steps that make the result: for a texture, one for each level. */
  levels: Step[];
  /** Steps that run only for what they count. */
  counted?: Step[];
  /** How often the steps run: once for each layer of the source, or for each stack of layers that they read. */
  runs: number;
  /** The texture to write, before any compression. Without one, the result is the figures of `conclude`, as JSON. */
  header?: TextureHeader;
  /** Turns `images[level][run]` into `images[level][layer]`, where a run is not a layer. */
  assemble?: (images: Image[][]) => Promise<Image[][]>;
  /** Of an irradiance volume, whose runs are its probes. */
  probeGrid?: ProbeGrid;
  /** Where a pipeline's runs change, as from skies to faces: the stage before. It runs first, and its texture is operand 0. */
  earlier?: Plan;
  /** Of a normal map: the channels that hold x, y and, if it is stored, z. */
  normalChannels?: number[];
  /** The blocks of each level of a compressed result. They read `levels`, or what `assemble` makes of those. */
  blocks?: BlockStep[];
  /** What those figures are that come from texels, so that the oracle can work them out again. */
  figureRules?: FigureRule[];
  /** The result holds these levels of the input's own blocks. Its texels are decoded only if `conclude` needs them. */
  copy?: { format: FormatName; levels: number[]; onlyLayer?: number; needsTexels: boolean };
  /** About how many numbers its figures hold, where they can be many. */
  figureCount?: number;
  /** Figures that take too long for `conclude`, and replace its own. The event loop may run wherever it yields. */
  measure?: (computed: Computed) => Generator<undefined, Findings['figures']>;
  /** Runs on the event loop, so it only sums up. It may fail the job. */
  conclude(computed: Computed): Findings;
}

/** Lowers a job to steps. `planStep` is for a job that holds other jobs. */
export type Planner<Of = Job> = (
  job: Of,
  operands: Operands,
  planStep: (job: Job, operands: Operands) => Plan,
) => Plan;

/** A plan and its earlier stages, in the order in which they run. */
export function stagesOf(plan: Plan): Plan[] {
  return plan.earlier ? [...stagesOf(plan.earlier), plan] : [plan];
}

/** Whether its `blocks` are made together on a thread, and not by a backend. */
export function writesEtc1s({ blocks }: Plan): boolean {
  return blocks?.[0].format.startsWith('etc1s') ?? false;
}

/** The part of a plan that a backend runs. */
export function backendWork(plan: Plan): Plan {
  return writesEtc1s(plan) ? { ...plan, blocks: undefined } : plan;
}

/** What the result's file holds, unless that is JSON. ETC1S loses its alpha if every texel turns out opaque. */
export function writtenFormat({ copy, blocks, header }: Plan): FormatName | undefined {
  return (copy ?? blocks?.[0] ?? header)?.format;
}

export function noEffect(option: string, reason: string): Warning {
  return { code: 'no-effect', message: `${option} has no effect: ${reason}` };
}

/** For an operation that makes one level from one. */
export function droppedLevels({ levelCount }: Source, verb: string): Warning[] {
  const message = `the input has ${levelCount} levels, and only level 0 is ${verb}; make the others again with mips`;
  return levelCount > 1 ? [{ code: 'one-level', message }] : [];
}

/** A warning for each of these options that the job gives. */
export function unused<Job extends object>(
  job: Job,
  names: (keyof Job & string)[],
  reason: string,
): Warning[] {
  return names.filter((name) => job[name] !== undefined).map((name) => noEffect(name, reason));
}
