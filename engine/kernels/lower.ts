import { isHostStep } from '../../core/steps/host.ts';
import type { ResampleStep } from '../../core/steps/resample.ts';
import { stepsFor, type SourceStep, type Step } from '../../core/steps/step.ts';
import { brdfPass } from './brdf/brdf.ts';
import { colorPass } from './color/color.ts';
import { convertPass } from './convert/convert.ts';
import { convolvePass } from './convolve/convolve.ts';
import { encodePass } from './encode/encode.ts';
import { atlasPass } from './envmap/atlas.ts';
import { envmapPass } from './envmap/envmap.ts';
import { halvePass, halvingKernel, type HalvingKernel } from './halve/halve.ts';
import { halveOddPass } from './halve/halve-odd.ts';
import { resamplePass } from './resample/resample.ts';
import { volumePass } from './resample/volume.ts';
import { windowPass } from './resample/window.ts';
import type { Pass } from './shared/pass.ts';
import { statsPass } from './stats/stats.ts';
import { tilesPass } from './tiles/tiles.ts';

/** Which steps a backend can make in one pass. */
export interface Fusion {
  halvingKernels: readonly HalvingKernel[];
  /** Levels in a halving pass. */
  halvings: number;
  /** A chain whose source has at most this many texels is finished in one pass, whatever its sizes. */
  tailTexels: number;
  /** The side of a workgroup, where odd steps have a kernel of their own. */
  oddSide?: number;
  /** Shaders are shaped for a software adapter. Their results are the same. */
  software?: boolean;
}

/** Every step on its own, by the general kernels. */
export const NO_FUSION: Fusion = { halvingKernels: [], halvings: 0, tailTexels: 0 };

/** The halving kernels that have a twin, which every backend has. Other formats take the general resampler. */
export const WASM_FUSION: Fusion = {
  halvingKernels: ['halveUnorm8', 'halveSrgb8'],
  halvings: 6,
  tailTexels: 0,
};

function sameRule(a: ResampleStep, b: ResampleStep): boolean {
  return (
    a.reduction === b.reduction &&
    a.alphaWeighted === b.alphaWeighted &&
    a.finite === b.finite &&
    a.normals === b.normals
  );
}

/** `head` and the steps that shrink its result again and again. */
function chainFrom(head: ResampleStep, steps: Step[]): ResampleStep[] {
  const next = steps.find(
    (step): step is ResampleStep =>
      step.kind === 'resample' &&
      step.inputs[0] === head &&
      !step.slices &&
      sameRule(head, step) &&
      step.width === Math.max(1, head.width >> 1) &&
      step.height === Math.max(1, head.height >> 1),
  );
  return next ? [head, ...chainFrom(next, steps)] : [head];
}

function chainPass(chain: ResampleStep[], fusion: Fusion): Pass {
  const [head] = chain;
  const { width, height } = head.inputs[0];
  const kernel = halvingKernel(head);
  const small = Math.max(width * height, 4 * head.width * head.height) <= fusion.tailTexels;
  if (kernel && fusion.halvingKernels.includes(kernel) && width > 1 && height > 1) {
    const end = chain.findIndex((step, level) => level === fusion.halvings || halvingKernel(step) !== kernel);
    if (end < 0) return halvePass(kernel, chain, fusion.halvings);
    if (!small) return halvePass(kernel, chain.slice(0, end), fusion.halvings);
  }
  const odd = fusion.oddSide ? halveOddPass(chain, fusion.oddSide) : undefined;
  return odd ?? resamplePass(small ? chain : [head]);
}

function passFor(step: Exclude<Step, SourceStep>, steps: Step[], fusion: Fusion): Pass {
  if (isHostStep(step)) throw new Error(`a ${step.kind} step has no kernel: run it through withHostSteps`);
  switch (step.kind) {
    case 'convert':
      return convertPass(step, fusion.software);
    case 'stats':
      return statsPass(step);
    case 'convolve':
      return convolvePass(step, fusion.software);
    case 'envmap':
      return envmapPass(step);
    case 'atlas':
      return atlasPass(step);
    case 'brdf':
      return brdfPass(step);
    case 'encode':
      return encodePass(step);
    case 'color':
      return colorPass(step);
    case 'tiles':
      return tilesPass(step, steps);
    case 'window':
      return windowPass(step);
    case 'resample':
      return step.slices ? volumePass(step, step.slices) : chainPass(chainFrom(step, steps), fusion);
  }
}

function passesFor(steps: Step[], fusion: Fusion): Pass[] {
  const passes: Pass[] = [];
  const made = new Set<Step>();
  for (const step of steps) {
    if (step.kind === 'source' || made.has(step)) continue;
    const pass = passFor(step, steps, fusion);
    passes.push(pass);
    for (const output of pass.outputs) made.add(output);
  }
  return passes;
}

/** The passes that make `outputs` from the steps that are `known`, in an order in which they can run. */
export function lower(outputs: Step[], fusion: Fusion, known?: ReadonlyMap<Step, unknown>): Pass[] {
  return passesFor(stepsFor(outputs, known), fusion);
}

/** Every pass on the way to `outputs`, before and after any host steps. */
export function kernelPasses(outputs: Step[], fusion: Fusion): Pass[] {
  return passesFor(
    stepsFor(outputs).filter((step) => !isHostStep(step)),
    fusion,
  );
}
