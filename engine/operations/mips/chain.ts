import { refuse } from '../../../core/errors.ts';
import type { ResampleStep } from '../../../core/steps/resample.ts';
import type { Step } from '../../../core/steps/step.ts';
import { describeExtent, fullChainLength, levelSize, type Extent, type Size } from '../../../core/texture.ts';

export type ResampleRule = Pick<
  ResampleStep,
  'filter' | 'wrap' | 'reduction' | 'alphaWeighted' | 'finite' | 'normals'
>;

/** The plain mean of finite values, by area. */
export const AREA_MEAN: ResampleRule = {
  filter: 'area',
  wrap: ['clamp', 'clamp'],
  reduction: 'average',
  alphaWeighted: false,
  finite: true,
};

export function resampled(input: Step, { width, height }: Size, rule: ResampleRule): ResampleStep {
  return { kind: 'resample', inputs: [input], format: input.format, width, height, ...rule };
}

export function levelCountFor(size: Extent, levels: number | undefined): number {
  const full = fullChainLength(size);
  if (levels === undefined || levels <= full) return levels ?? full;
  refuse(
    `levels ${levels} is more than the ${full} that ${describeExtent(size).replaceAll('x', '×')} has; use at most ${full}, or leave it out`,
  );
}

/** Adds levels to `first` until there are `count`, each made from the one before. */
export function extendChain(first: Step[], count: number, rule: ResampleRule): Step[] {
  const chain = first.slice(0, count);
  while (chain.length < count) {
    const last = chain[chain.length - 1];
    chain.push(resampled(last, levelSize(last, 1), rule));
  }
  return chain;
}
