import type { Shape } from '../texture.ts';
import type { Step } from './step.ts';

export type WideFilter = 'triangle' | 'mitchell' | 'lanczos3' | 'kaiser';
export type Filter = 'area' | 'bilinear' | 'spd' | WideFilter;
export type Wrap = 'clamp' | 'repeat' | 'mirror';

export function isWide(filter: Filter): filter is WideFilter {
  return filter !== 'area' && filter !== 'bilinear' && filter !== 'spd';
}

/** `minmax` is the minimum of R and B and the maximum of G and A. */
export type Reduction = 'average' | 'min' | 'max' | 'minmax';

/** Texels are vectors. A component is stored as it is where it is signed, and otherwise as (v + 1) / 2. */
export interface NormalRule {
  signedInput: boolean;
  signedOutput: boolean;
  flipY: boolean;
  /** Z is √(1 − X² − Y²), whatever is stored. */
  rebuildZ: boolean;
  renormalize: boolean;
}

/** The depth of a volume before and after. */
export interface Slices {
  from: number;
  to: number;
}

/** The input at another size, in the same format unless it holds normals. A fold takes every texel that has a weight. */
export interface ResampleStep extends Shape {
  kind: 'resample';
  inputs: [Step];
  filter: Filter;
  wrap: [x: Wrap, y: Wrap];
  reduction: Reduction;
  /** Colour is weighted by alpha, unless that leaves no weight. */
  alphaWeighted: boolean;
  /** The input holds no NaN and no Inf. */
  finite: boolean;
  normals?: NormalRule;
  /** Both images are volumes of this many slices, one below the other. The filter works across slices as it does across rows. */
  slices?: Slices;
}

declare module './step.ts' {
  interface StepKinds {
    resample: ResampleStep;
  }
}
