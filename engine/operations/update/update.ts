// A partial update. All layers are one stack and one run, since only some of them may change.

import { containerOf } from '../../../core/containers.ts';
import { refuse, TexkilnError } from '../../../core/errors.ts';
import { FORMATS, plainFormat, type FormatName } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { ResampleStep } from '../../../core/steps/resample.ts';
import type { Step } from '../../../core/steps/step.ts';
import { stackSize, type Box } from '../../../core/steps/update.ts';
import { levelSize, unstack } from '../../../core/texture.ts';
import { halvingKernel } from '../../kernels/halve/halve.ts';
import { readSource } from '../../planning/conversion.ts';
import { planOutput } from '../../planning/output.ts';
import { unused, type Operands, type Plan, type Source } from '../../planning/plan.ts';
import { planHiz } from '../mips/hiz.ts';
import { planMips } from '../mips/mips.ts';
import type { MipsJob } from '../mips/mips-job.ts';
import { sameSize } from '../mips/resize.ts';
import {
  chainRecipe,
  FROM_STRAIGHT,
  HIZ_RECIPE,
  refuseChain,
  UPDATE_RECIPE,
  type ChainRecipe,
} from './update-recipe.ts';
import { changedBoxes, dependents, isEmpty } from './update-regions.ts';

type UpdateJob = JobOf<'update'>;

function checkedChain(job: UpdateJob, chain: Source | undefined): Source {
  if (chain?.fileType !== 'ktx2') {
    throw new TexkilnError(
      'bad-request',
      `update needs the KTX2 file to update${chain ? `, not a ${chain.fileType} file` : ''}; give it as the part named chain`,
    );
  }
  if (chain.compressedAs) {
    throw new TexkilnError(
      'unsupported-file',
      `the chain is block-compressed as ${chain.compressedAs}; update an uncompressed chain, and pack the result`,
    );
  }
  if ((job.format ?? chain.format) !== chain.format)
    refuse(`an update keeps the chain's format, ${chain.format}; pack its result for another`);
  if (job.flipY !== undefined) refuse("an update keeps the chain's row order; leave out flipY");
  return chain;
}

/** A raw file cannot say which alpha it has, and a file without alpha has both. */
function inputAlphaOf(job: UpdateJob, { id, options }: ChainRecipe, input: Source): MipsJob['inputAlpha'] {
  if (job.inputAlpha && job.inputAlpha !== 'auto') return job.inputAlpha;
  if (!input.hasAlpha || input.fileType === 'raw')
    return options.inputAlpha ?? (options.outputAlpha === 'premultiplied' ? 'premultiplied' : 'straight');
  const own = input.premultiplied ? 'premultiplied' : 'straight';
  if (id === HIZ_RECIPE || (options.inputAlpha ?? own) === own) return own;
  return refuse(
    `the chain was made from ${options.inputAlpha} alpha, and the input's file type has ${own}; say which it holds with inputAlpha`,
  );
}

/** Profiles are applied before a job is planned, so a chain's recipe cannot ask for that by itself. */
function checkProfile(job: UpdateJob, { icc, swizzle }: MipsJob, input: Source): void {
  const converts = (job.icc ?? icc) === 'convert';
  if (converts && swizzle) refuseChain('its channels were swizzled before its profile was applied');
  if (converts && input.warnings.some(({ code }) => code === 'icc-ignored'))
    refuse(
      'the chain was made with icc=convert, and the input has a profile; give icc=convert, or icc=ignore',
    );
}

/** The plan of the operation that made the chain, for another source. */
function planAgain(id: string, job: MipsJob, source: Source): Plan {
  const operands = { sources: [{ ...source, layers: 1, cube: false }], images: {}, files: {} };
  if (id !== HIZ_RECIPE) return planMips(job, operands);
  const { reduction, format, levels, nonFinite, role, oddSizes } = job;
  const fold = reduction === 'average' ? undefined : reduction;
  return planHiz({ op: 'hiz', reduction: fold, format, levels, nonFinite, role, oddSizes }, operands);
}

/** How a full recompute makes each level after the first. Old texels may have alpha where the new have none. */
function wholeSteps(id: string, job: MipsJob, input: Source, chain: Source): ResampleStep[] {
  const source = {
    ...input,
    width: chain.width,
    height: chain.height,
    hasAlpha: true,
    steps: undefined,
    arrangement: undefined,
  };
  const { levels, options, header } = planAgain(id, { ...job, levels: chain.levelCount }, source);
  if (header?.premultiplied && options.inputAlpha === 'straight') refuseChain(FROM_STRAIGHT);
  const later = levels.slice(1);
  if (!later.every((step) => step.kind === 'resample'))
    refuseChain('its levels come from whole normals, which it does not hold');
  return later;
}

function cropped(stack: Step, layerHeight: number, box: Box, format: FormatName, mirrorY = false): Step {
  return { kind: 'crop', inputs: [stack], format, ...stackSize(box), box, layerHeight, mirrorY };
}

/** Steps that take each texel by itself, on all layers at once. */
function stacked(step: Step, layers: number): Step {
  if (layers === 1) return step;
  if (step.kind === 'arrange') refuse('update can orient only one layer; give the layers one at a time');
  const size = stackSize({ ...step, layers });
  if (step.kind === 'source') return { ...step, ...size, stack: layers };
  return { ...step, ...size, inputs: step.inputs.map((input) => stacked(input, layers)) } as Step;
}

/** A box of the input, as a source of one tall image. */
function takenTexels(job: MipsJob, input: Source, box: Box, mirrorY: boolean): Source {
  let step = stacked(readSource(input, job.role ?? 'data').step, input.layers);
  if (mirrorY || !sameSize(step, stackSize(box)))
    step = cropped(step, input.height, box, step.format, mirrorY);
  return { ...input, ...stackSize(box), levelCount: 1, arrangement: undefined, steps: [step] };
}

/** A level as plain bits, so that what is kept is kept exactly, even a NaN's payload. */
function storedLevel({ operand, format, layers, ...size }: Source, level: number): Step {
  const { bytes } = FORMATS[format];
  const bits = plainFormat('uint', 8 * Math.min(bytes, 4), Math.ceil(bytes / 4));
  const shape = { format: bits.name, ...stackSize({ ...levelSize(size, level), layers }) };
  return { kind: 'source', inputs: [], operand, level, stack: layers, ...shape };
}

/** Plain 2×2 blocks have the same weights everywhere, so they keep their tuned kernels. */
function windowOf(whole: ResampleStep, input: Step, from: Box, to: Box): Step {
  const shape = { inputs: [input] as [Step], format: whole.format, ...stackSize(to) };
  const plain = halvingKernel(whole) && from.width === 2 * to.width && from.height === 2 * to.height;
  return plain ? { ...whole, ...shape } : { kind: 'window', ...shape, whole, from, to };
}

/** Each level of the chain once `texels` replace a box of level 0, and the boxes that change on the way down. */
function rewritten(chain: Source, wholes: ResampleStep[], texels: Step, changed: Box): [Step[], Box[]] {
  const levels = Array.from({ length: chain.levelCount }, (_, level) => storedLevel(chain, level));
  const boxes: Box[] = [];
  let [content, box] = [texels, changed];
  for (const [level, stored] of levels.entries()) {
    if (isEmpty(box)) break;
    const { format, width, height } = stored;
    const layerHeight = height / chain.layers;
    levels[level] = { kind: 'paste', inputs: [stored, content], format, width, height, box, layerHeight };
    boxes.push(box);
    if (level === wholes.length) break;
    const { from, to } = dependents(wholes[level], box);
    const readsOnlyNew = sameSize(from, box) && from.x === box.x && from.y === box.y;
    const read = readsOnlyNew ? content : cropped(levels[level], layerHeight, from, chain.format);
    [content, box] = [windowOf(wholes[level], read, from, to), to];
  }
  return [levels, boxes];
}

export function planUpdate(job: UpdateJob, { sources: [input], images }: Operands): Plan {
  const chain = checkedChain(job, images.chain);
  const recipe = chainRecipe(job, chain);
  checkProfile(job, recipe.options, input);
  const { zstd, flipY = chain.bottomUp, ...shaping } = recipe.options;
  const inputAlpha = inputAlphaOf(job, recipe, input);
  const nonFinite = job.nonFinite ?? shaping.nonFinite;
  const again: MipsJob = { ...shaping, format: chain.format, inputAlpha, nonFinite, icc: undefined };

  const [given, taken] = changedBoxes(job, input, chain);
  const mirrorY = flipY !== input.bottomUp;
  const changed = mirrorY ? { ...given, y: chain.height - given.y - given.height } : given;
  const source = isEmpty(taken) ? input : takenTexels(again, input, taken, mirrorY);
  const conversion = planAgain(recipe.id, { ...again, levels: 1 }, source);
  const wholes = wholeSteps(recipe.id, again, input, chain);
  const [levels, boxes] = rewritten(chain, wholes, conversion.levels[0], changed);

  const inherited = containerOf(job).zstd ? zstd : undefined;
  const output = planOutput({ ...job, zstd: job.zstd ?? inherited }, levels, { ...chain, cube: false });
  const { format, cube } = chain;
  const { x, y, width, height, firstLayer, layers } = given;
  return {
    ...output,
    recipe: UPDATE_RECIPE,
    options: {
      chain: { id: recipe.id, options: { ...recipe.options, zstd: output.options.zstd } },
      rect: [x, y, width, height],
      layers: [firstLayer, layers],
      inputAlpha,
      nonFinite,
      ...output.options,
    },
    header: { ...output.header, ...levelSize(chain, job.onlyLevel ?? 0), format, cube },
    runs: 1,
    warnings: [
      ...chain.warnings,
      ...conversion.warnings.filter(({ code }) => code !== 'no-effect'),
      ...(recipe.id === HIZ_RECIPE
        ? unused(job, ['alpha', 'inputAlpha', 'outputAlpha', 'swizzle'], 'depth is one channel')
        : []),
      ...output.warnings,
    ],
    assemble: async (stacks) => stacks.map(([stack]) => unstack({ ...stack, format }, chain.layers)),
    conclude: (computed) => ({
      warnings: conversion.conclude(computed).warnings,
      figures: { regions: boxes.map((box, level) => ({ level, ...box })) },
    }),
  };
}
