// `target`: defaults that an engine loads, and a refusal of what it does not. envmap orients its own faces.

import { refuse, type Warning } from '../../core/errors.ts';
import {
  blockFormatOf,
  FORMATS,
  isInteger,
  plainFormat,
  type Format,
  type FormatName,
} from '../../core/formats.ts';
import { OPERATIONS, traitsOf, type OperationName } from '../../core/job.ts';
import { resolveSize } from '../../core/sizes.ts';
import { fullChainLength, type Size, type TextureHeader } from '../../core/texture.ts';
import { lastStep, type PlanWith, type TextureJob } from './compression.ts';
import { noEffect, type Plan } from './plan.ts';
import { LOADED_FORMATS } from './target-formats.ts';

type EngineName = keyof typeof LOADED_FORMATS;

/** That of every block format that we write. */
const BLOCK_SIDE = 4;
const WHOLE_BLOCKS = `multiple:${BLOCK_SIDE}`;

function cannotLoad({ target }: TextureJob, problem: string, remedy: string): never {
  refuse(`target=${target} cannot load ${problem}; ${remedy}`);
}

function takesSize({ op }: TextureJob): boolean {
  return 'size' in OPERATIONS[op as OperationName].options;
}

function isWholeBlocks({ width, height }: Size): boolean {
  return width % BLOCK_SIDE === 0 && height % BLOCK_SIDE === 0;
}

function checkWholeBlocks(job: TextureJob, size: Size): void {
  if (isWholeBlocks(size)) return;
  cannotLoad(
    job,
    `compressed textures of ${size.width}×${size.height}`,
    `make both sides multiples of ${BLOCK_SIDE}${takesSize(job) ? `, as size=${WHOLE_BLOCKS} does` : ''}`,
  );
}

/** The smallest loaded format that keeps a format's values apart. A half float has 11 significant bits. */
function substitute(format: Format, loaded: FormatName[]): FormatName | undefined {
  if (isInteger(format)) return undefined;
  if (format.encoding === 'srgb') return 'rgba8unorm-srgb';
  const { encoding, bits, channels } = format;
  if (encoding === 'unorm' && bits[0] === 8 && loaded.includes('rgba8unorm')) return 'rgba8unorm';
  return plainFormat('float', bits[0] <= 11 ? 16 : 32, channels).name;
}

/** KTX2Loader reads the layers of only some files, and returns the others as one 2D texture. */
function threeWarnings({ layers, cube }: TextureHeader, { options }: Plan): Warning[] {
  const codec = blockFormatOf(options)?.codec;
  const whole = cube ? codec !== undefined && layers === 6 : codec === 'uastc' || layers === 1;
  if (whole) return [];
  const message = `three.js's KTX2Loader returns this ${cube ? 'cube' : 'array'} as one 2D texture; split its layers as docs/engines.md shows`;
  return [{ code: 'target-layers', message }];
}

function planForEngine(job: TextureJob, engine: EngineName, planWith: PlanWith): Plan {
  const plan = planWith(job);
  const { header, options } = plan;
  if (!header) return plan;
  if (options.container !== 'ktx2') {
    const ignored = traitsOf(lastStep(job, plan)).orientsForTarget
      ? []
      : [noEffect('target', 'it describes KTX2 loaders')];
    return { ...plan, warnings: [...plan.warnings, ...ignored] };
  }

  const loaded = LOADED_FORMATS[engine];
  if (blockFormatOf(options)) {
    // WebGL and wgpu make no compressed texture of other sizes.
    if (engine !== 'godot') checkWholeBlocks(job, header);
  } else if (!loaded.includes(header.format)) {
    const format = substitute(FORMATS[header.format], loaded);
    if (format && !job.format) return planForEngine({ ...job, format }, engine, planWith);
    cannotLoad(job, header.format, format ? `use format=${format}` : `use one of ${loaded.join(', ')}`);
  }
  if (engine === 'godot') checkWholeChain(job, header);
  return engine === 'three'
    ? { ...plan, warnings: [...plan.warnings, ...threeWarnings(header, plan)] }
    : plan;
}

function checkWholeChain(job: TextureJob, header: TextureHeader): void {
  const full = fullChainLength(header);
  if (header.levelCount === 1 || header.levelCount === full) return;
  cannotLoad(job, `a chain that stops after ${header.levelCount} levels`, `give levels=${full} or levels=1`);
}

/** What KHR_texture_basisu requires of an image. The cube of a light is no material's texture, and has its own levels. */
function checkGltf(job: TextureJob, header: TextureHeader, isLight: boolean): void {
  if (header.array || header.layers > (header.cube ? 6 : 1))
    cannotLoad(job, 'arrays', 'make one texture for each image');
  if (header.cube && !isLight) cannotLoad(job, 'cubes', 'leave out target, and give encode=uastc');
  if (!isLight) checkWholeChain(job, header);
  if (header.bottomUp) cannotLoad(job, 'rows from the bottom up', 'store the top row first (see flipY)');
  if (header.premultiplied) cannotLoad(job, 'premultiplied alpha', 'give outputAlpha=straight');
  const srgb = FORMATS[header.format].encoding === 'srgb';
  if (header.primaries !== (srgb ? 'bt709' : 'unspecified')) {
    const found = `${header.format} with ${header.primaries} primaries`;
    cannotLoad(job, found, 'its colour is sRGB, and anything else is role=data in rgba8unorm');
  }
  checkWholeBlocks(job, header);
}

function planForGltf(given: TextureJob, planWith: PlanWith): Plan {
  const { format, container = 'ktx2', encode = 'uastc' } = given;
  if (encode !== 'uastc') cannotLoad(given, `encode=${encode}`, 'leave that out: it takes only UASTC');
  if (container !== 'ktx2') cannotLoad(given, `container=${container}`, 'use ktx2');
  if (format && format !== 'rgba8unorm' && format !== 'rgba8unorm-srgb')
    cannotLoad(given, format, `leave out format=${format}: it takes only UASTC`);

  let job: TextureJob = { ...given, encode };
  const { header } = planWith(job);
  if (!header) return planWith(given);
  if (header.premultiplied) job = { ...job, outputAlpha: job.outputAlpha ?? 'straight' };
  const sizeIsFixed =
    !takesSize(job) || job.onlyLevel !== undefined || /^(same|\d+x\d+)$/.test(job.size ?? '');
  if (!isWholeBlocks(header) && !sizeIsFixed) {
    const { width, height } = resolveSize(WHOLE_BLOCKS, header);
    job = { ...job, size: `${width}x${height}` };
  }
  const plan = planWith(job);
  const isLight = plan.header!.cube && traitsOf(lastStep(job, plan)).orientsForTarget === true;
  checkGltf(job, plan.header!, isLight);
  if (!isLight) return plan;
  const message = 'KHR_texture_basisu takes no cubes; load this one beside the model, as its environment';
  return { ...plan, warnings: [...plan.warnings, { code: 'target-layers', message }] };
}

export function planTarget(job: TextureJob, planWith: PlanWith): Plan {
  const { target } = job;
  if (!target) return planWith(job);
  const plan = target === 'gltf' ? planForGltf(job, planWith) : planForEngine(job, target, planWith);
  return { ...plan, options: { ...plan.options, target } };
}
