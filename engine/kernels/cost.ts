// How long steps take, from what each pass and each host step states.

import { isHostStep, type HostStep } from '../../core/steps/host.ts';
import { stepsFor, type Step } from '../../core/steps/step.ts';
import { imageCount, type TextureHeader } from '../../core/texture.ts';
import { hostStepCost } from './host/cost.ts';
import { kernelPasses, WASM_FUSION } from './lower.ts';
import { passCost } from './shared/pass.ts';
import { twinOf } from './shared/twin-bands.ts';

/** One unit of `Pass.cost`, on one core of a server. */
const UNIT_SECONDS = 28e-9;

/** Of the twins that make `outputs`, in the unit of `Pass.cost`. */
export function costOf(outputs: Step[], fusion = WASM_FUSION): number {
  return kernelPasses(outputs, fusion).reduce((sum, pass) => sum + passCost(twinOf(pass)), 0);
}

/** What one core takes to run the kernels that make `outputs`: the part of the work that a GPU can take over. */
export function kernelSeconds(outputs: Step[]): number {
  return UNIT_SECONDS * costOf(outputs);
}

/** The same by the shaders' costs. The times of a software adapter and of the oracle are multiples of it. */
export function shaderSeconds(outputs: Step[]): number {
  return UNIT_SECONDS * kernelPasses(outputs, WASM_FUSION).reduce((sum, pass) => sum + passCost(pass), 0);
}

export function hostStepSeconds(step: HostStep): number {
  return UNIT_SECONDS * hostStepCost(step);
}

/** What one core takes for the host steps on the way to `outputs`. */
export function hostSeconds(outputs: Step[]): number {
  return stepsFor(outputs)
    .filter(isHostStep)
    .reduce((sum, step) => sum + hostStepSeconds(step), 0);
}

/** What a plan asks of a backend. */
export interface Work {
  levels: Step[];
  runs: number;
  blocks?: Step[];
  /** Where levels are assembled first, blocks are made once for each of the header's layers or slices, and not for each run. */
  assemble?: unknown;
  header?: Pick<TextureHeader, 'layers' | 'depth'>;
  /** What runs before it. */
  earlier?: Work;
}

/** Of all runs together, by `kernelSeconds` or `hostSeconds`. */
export function secondsOf(
  { levels, runs, blocks = [], header, assemble, earlier }: Work,
  seconds: (outputs: Step[]) => number,
): number {
  const before = earlier ? secondsOf(earlier, seconds) : 0;
  if (!assemble) return before + runs * seconds([...levels, ...blocks]);
  const encoding = blocks.map((step, level) => imageCount(header!, level) * seconds([step]));
  return encoding.reduce((sum, part) => sum + part, before + runs * seconds(levels));
}
