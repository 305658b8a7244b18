// `target`: defaults that an engine draws right, a warning of what it draws wrongly, and a refusal of what it does not
// load. envmap orients its own faces.

import { refuse, type Warning } from '../../core/errors.ts';
import { blockFormatOf, FORMATS, isTranscoded, type Format, type FormatName } from '../../core/formats.ts';
import { OPERATIONS, traitsOf, type OperationName } from '../../core/job.ts';
import type { Revision } from '../../core/revisions.ts';
import { resolveSize } from '../../core/sizes.ts';
import { fullChainLength, type Size, type TextureHeader } from '../../core/texture.ts';
import { lastStep, type PlanWith, type TextureJob } from './compression.ts';
import { noEffect, type Plan, type Source } from './plan.ts';
import {
  givenOptions,
  materialFaults,
  primariesRemedy,
  shapingOptions,
  type Fault,
  type Setting,
} from './target-faults.ts';
import { LOADED_FORMATS, substitute, UNLOADED_BLOCKS, widened, type EngineName } from './target-formats.ts';
import { ifTranslucent } from './translucency.ts';

const GLTF_BLOCKS = FORMATS['uastc-4x4-unorm'];

function cannotLoad({ target }: TextureJob, problem: string, remedy: string): never {
  refuse(`target=${target} cannot load ${problem}; ${remedy}`);
}

/** Whether its `size` resizes an input. */
function takesSize(job: TextureJob): boolean {
  return 'size' in OPERATIONS[job.op as OperationName].options && !traitsOf(job).takesNoInput;
}

/** `size` is that of level 0, so it is no remedy for another level. */
function sizeHint(job: TextureJob, size: string): string {
  return takesSize(job) && !job.onlyLevel ? `, as size=${size} does` : '';
}

/** An update cannot change how its chain was made. */
function advice({ op }: TextureJob, setting: string, verb = 'give'): string {
  return `${op === 'update' ? 'make the chain again with' : verb} ${setting}`;
}

export function isWholeBlocks({ width, height }: Size, { blockWidth, blockHeight }: Format): boolean {
  return width % blockWidth === 0 && height % blockHeight === 0;
}

/** The `size` that rounds level 0 up to whole square blocks, unless the job fixes its size. */
export function resizedToBlocks(job: TextureJob, header: Size, blocks: Format): string | undefined {
  const isFixed = job.onlyLevel !== undefined || job.baseLevel || /^(same|\d+x\d+)$/.test(`${job.size}`);
  if (!takesSize(job) || isFixed) return undefined;
  const { width, height } = resolveSize(`multiple:${blocks.blockWidth}`, header);
  return `${width}x${height}`;
}

function checkWholeBlocks(job: TextureJob, size: Size, blocks: Format): void {
  if (isWholeBlocks(size, blocks)) return;
  const { blockWidth, blockHeight } = blocks;
  const whole = [
    Math.ceil(size.width / blockWidth) * blockWidth,
    Math.ceil(size.height / blockHeight) * blockHeight,
  ];
  const remedy =
    blockWidth === blockHeight
      ? `make both sides multiples of ${blockWidth}${sizeHint(job, `multiple:${blockWidth}`)}`
      : `make the width a multiple of ${blockWidth} and the height of ${blockHeight}${sizeHint(job, whole.join('x'))}`;
  cannotLoad(job, `compressed textures of ${size.width}×${size.height}`, remedy);
}

/** KTX2Loader reads the layers of only some files, and returns the others as one 2D texture. */
function threeWarnings({ layers, cube }: TextureHeader, { options }: Plan): Warning[] {
  const codec = blockFormatOf(options)?.codec;
  const whole = cube ? codec !== undefined && layers === 6 : isTranscoded(codec) || layers === 1;
  if (whole) return [];
  const cubeRemedy =
    layers === 6 ? 'load it with loadSky or loadEnvironment of texkiln/three' : 'make a file for each cube';
  const remedy = cube ? cubeRemedy : 'load it with loadArray of texkiln/three';
  const message = `three.js's KTX2Loader returns this ${cube ? 'cube' : 'array'} as one 2D texture; ${remedy}`;
  return [{ code: 'target-layers', message }];
}

function bevyWarnings(
  job: TextureJob,
  { width, height, depth = 1 }: TextureHeader,
  { options }: Plan,
): Warning[] {
  if (height > 1 || depth > 1) return [];
  const remedy = options.onlyLevel
    ? 'give a lower onlyLevel'
    : `make it two texels high${sizeHint(job, `${Math.max(width, 2)}x2`)}`;
  const message = `Bevy makes a 1D texture of ${width}×1 texels, which its materials cannot take; ${remedy}`;
  return [{ code: 'target-size', message }];
}

function checkWholeChain(job: TextureJob, header: TextureHeader): void {
  const full = fullChainLength(header);
  if (header.levelCount === 1 || header.levelCount === full) return;
  cannotLoad(
    job,
    `a chain that stops after ${header.levelCount} levels`,
    advice(job, `levels=${full} or levels=1`),
  );
}

function warningOf(job: TextureJob, { code, problem, remedy }: Fault): Warning {
  if (typeof remedy === 'string') return { code, message: `${problem}; ${remedy}` };
  return { code, message: `${problem}; ${advice(job, Object.entries(remedy)[0].join('='))}` };
}

/** Whether the target may choose this setting: the job leaves it out, and is no update, which keeps its chain's. */
function isOpen(job: TextureJob, setting: Setting): boolean {
  const [name] = Object.keys(setting) as (keyof Setting)[];
  const last = job.steps?.at(-1) ?? job;
  return last.op !== 'update' && (last[name] ?? job[name]) === undefined;
}

/** The format to write in place of one that the engine does not load. It is refused if the job asks for it. */
function loadedFormat(job: TextureJob, engine: EngineName, plan: Plan): FormatName {
  const own = FORMATS[plan.header!.format];
  const { role, reduction = 'average' } = shapingOptions(job, plan);
  const format = substitute(own, engine, role);
  if (!format) cannotLoad(job, own.name, `use one of ${LOADED_FORMATS[engine].join(', ')}`);
  if (isOpen(job, { format })) return format;
  const drawn = own.channels < 3 && reduction === 'average' ? widened(FORMATS[format], 'data') : format;
  // Without its own role, a float format would make the input colour.
  return cannotLoad(
    job,
    own.name,
    advice(job, `format=${drawn}${role === 'data' ? ' and role=data' : ''}`, 'use'),
  );
}

function checkBlocks(job: TextureJob, engine: EngineName, blocks: Format, plan: Plan): void {
  const { name } = blocks;
  // Its loader knows no BasisLZ supercompression.
  if (engine === 'bevy' && blocks.codec === 'etc1s') cannotLoad(job, 'ETC1S', 'use encode=uastc');
  const nearest = UNLOADED_BLOCKS[engine][name];
  if (nearest) {
    const { role } = shapingOptions(job, plan);
    const format = name === 'bc5-rg-snorm' && role === 'normal' ? 'bc5-rg-unorm' : nearest;
    cannotLoad(job, name, `use format=${format}${role === 'data' ? ' and role=data' : ''}`);
  }
  // WebGL and wgpu make no compressed texture of other sizes.
  if (engine !== 'godot') checkWholeBlocks(job, plan.header!, blocks);
}

function planForEngine(given: TextureJob, engine: EngineName, sources: Source[], planWith: PlanWith): Plan {
  let job = given;
  let plan = planWith(job);
  if (!plan.header) return plan;
  if (plan.options.container !== 'ktx2') {
    const ignored = (job.steps ?? [job]).some((step) => traitsOf(step).orientsForTarget)
      ? []
      : [noEffect('target', 'it describes KTX2 loaders')];
    return { ...plan, warnings: [...plan.warnings, ...ignored] };
  }

  const revisions: Revision[] = [];
  const blocks = blockFormatOf(plan.options);
  if (plan.header.depth && (engine === 'godot' || blocks))
    cannotLoad(
      job,
      engine === 'godot' ? 'volumes from KTX2' : 'compressed volumes',
      engine === 'godot' ? 'give volume=false for an array of the slices' : 'use an uncompressed format',
    );
  if (blocks) {
    checkBlocks(job, engine, blocks, plan);
  } else if (!LOADED_FORMATS[engine].includes(plan.header.format)) {
    if (plan.header.format === 'rgba16unorm') revisions.push('target-unorm16/1');
    job = { ...job, format: loadedFormat(job, engine, plan) };
    plan = planWith(job);
  }

  // One remedy may settle several faults, so they are found again after each.
  const isChosen = (fault: Fault): fault is Omit<Required<Fault>, 'remedy'> & { remedy: Setting } =>
    fault.revision !== undefined &&
    !revisions.includes(fault.revision) &&
    typeof fault.remedy !== 'string' &&
    isOpen(given, fault.remedy);
  let faults = materialFaults(engine, job, sources, plan);
  for (let fault = faults.find(isChosen); fault; fault = faults.find(isChosen)) {
    revisions.push(fault.revision);
    job = { ...job, ...fault.remedy };
    plan = planWith(job);
    faults = materialFaults(engine, job, sources, plan);
  }

  const header = plan.header!;
  if (engine === 'godot') checkWholeChain(job, header);
  // Only texels can say whether the input's own alpha makes any edges.
  const keepsOwnAlpha = givenOptions(job).every(({ swizzle, combine }) => !swizzle && !combine);
  const edges = faults.find(({ code }) => code === 'target-alpha' && keepsOwnAlpha && job.op !== 'update');
  if (edges) plan = ifTranslucent(sources[0], plan, { warning: warningOf(job, edges) });
  const warnings = [
    ...plan.warnings,
    ...faults.filter((fault) => fault !== edges).map((fault) => warningOf(job, fault)),
    ...(engine === 'three' ? threeWarnings(header, plan) : []),
    ...(engine === 'bevy' ? bevyWarnings(job, header, plan) : []),
  ];
  return { ...plan, warnings, revisions: [...(plan.revisions ?? []), ...revisions] };
}

/** What KHR_texture_basisu requires of an image. The cube of a light is no material's texture, and has its own levels. */
function checkGltf(job: TextureJob, sources: Source[], header: TextureHeader, isLight: boolean): void {
  if (header.array || header.layers > (header.cube ? 6 : 1))
    cannotLoad(job, 'arrays', 'make one texture for each image');
  if (header.depth) cannotLoad(job, 'volumes', 'leave out target');
  if (header.cube && !isLight) cannotLoad(job, 'cubes', 'leave out target, and give encode=uastc');
  if (!isLight) checkWholeChain(job, header);
  if (header.bottomUp) cannotLoad(job, 'rows from the bottom up', 'leave out flipY');
  if (header.premultiplied) cannotLoad(job, 'premultiplied alpha', 'give outputAlpha=straight');
  const srgb = FORMATS[header.format].encoding === 'srgb';
  if (srgb && header.primaries !== 'bt709')
    cannotLoad(job, `colour with ${header.primaries} primaries`, primariesRemedy({ job, sources }));
  if (!srgb && header.primaries !== 'unspecified')
    cannotLoad(job, 'colour that is not encoded as sRGB', 'leave out format, or give role=data');
  checkWholeBlocks(job, header, GLTF_BLOCKS);
}

function planForGltf(given: TextureJob, sources: Source[], planWith: PlanWith): Plan {
  const { format, container = 'ktx2', encode = 'uastc' } = given;
  if (!isTranscoded(encode))
    cannotLoad(given, `encode=${encode}`, 'leave that out: it takes only UASTC and ETC1S');
  if (container !== 'ktx2') cannotLoad(given, `container=${container}`, 'use ktx2');
  if (format && format !== 'rgba8unorm' && format !== 'rgba8unorm-srgb')
    cannotLoad(given, format, `leave out format=${format}: it takes only UASTC and ETC1S`);

  let job: TextureJob = { ...given, encode };
  const { header } = planWith(job);
  if (!header) return planWith(given);
  if (header.premultiplied && isOpen(job, { outputAlpha: 'straight' }))
    job = { ...job, outputAlpha: 'straight' };
  if (header.bottomUp) job = { ...job, flipY: job.flipY ?? false };
  if (!isWholeBlocks(header, GLTF_BLOCKS))
    job = { ...job, size: resizedToBlocks(job, header, GLTF_BLOCKS) ?? job.size };
  const plan = planWith(job);
  const isLight = plan.header!.cube && traitsOf(lastStep(job, plan)).orientsForTarget === true;
  checkGltf(job, sources, plan.header!, isLight);
  if (!isLight) return plan;
  const message = 'KHR_texture_basisu takes no cubes; load this one beside the model, as its environment';
  return { ...plan, warnings: [...plan.warnings, { code: 'target-layers', message }] };
}

export function planTarget(job: TextureJob, sources: Source[], planWith: PlanWith): Plan {
  const { target } = job;
  if (!target) return planWith(job);
  const plan =
    target === 'gltf' ? planForGltf(job, sources, planWith) : planForEngine(job, target, sources, planWith);
  return { ...plan, options: { ...plan.options, target } };
}
