// Steps that only move texels, are sequential by nature, or run in a library. `gpu` and `cpu` both leave them to a worker thread.

import type { DecodeStep, RdoStep } from './blocks.ts';
import type { Shape } from '../texture.ts';
import type { Sh1Step } from './probes.ts';
import type { Wrap } from './resample.ts';
import type { Step } from './step.ts';
import type { CropStep, PasteStep } from './update.ts';

/** Output (x, y) is input (x, y), or (y, x) if transposed; then counted from the far edge where mirrored. */
export interface Arrangement {
  transpose: boolean;
  mirrorX: boolean;
  mirrorY: boolean;
}

export interface ArrangeStep extends Shape, Arrangement {
  kind: 'arrange';
  inputs: [Step];
}

/** Channel `c` of `inputs[from[c]]`. All have the step's own RGBA format. */
export interface MergeStep extends Shape {
  kind: 'merge';
  inputs: Step[];
  from: number[];
}

/**
 * A texel whose alpha is not above 0 takes the colour of a nearest one whose alpha is, by city-block distance.
 * The way there goes left, right, up or down, whichever is first to lead nearer.
 */
export interface BleedStep extends Shape {
  kind: 'bleed';
  inputs: [Step];
  wrap: [x: Wrap, y: Wrap];
  /** A texel that is further away than this keeps its colour. */
  radius?: number;
}

/**
 * `rgba32float` colour whose luminance is over `limit` is scaled down to it. In luminance a negative channel counts as 0,
 * and a texel with NaN or Inf is left alone.
 */
export interface ClampStep extends Shape {
  kind: 'clamp';
  inputs: [Step];
  limit: number;
  /** What red, green and blue add to luminance. */
  coefficients: number[];
  /** A texel's share in the energy that is counted. On a map of the sphere, that is the solid angle at its centre. */
  weighting: 'even' | 'alpha' | 'panorama' | 'cube' | 'octahedron';
}

/** One `rg32uint` texel: how many texels have an alpha of at least `cutoff`, and how many there are. */
export interface CountStep extends Shape {
  kind: 'count';
  inputs: [Step];
  cutoff: number;
}

/**
 * Alpha, stretched so that the share of texels at or over `cutoff` is as near as can be to the count's. Texels
 * rank by alpha, then by the alpha around them, then by their index times 2654435761 modulo 2³², lowest first.
 * The last that must pass is mapped to the cutoff, and 0 and 1 to themselves. An alpha of 0 never passes.
 */
export interface CoverageStep extends Shape {
  kind: 'coverage';
  inputs: [level: Step, count: CountStep];
  cutoff: number;
  wrap: [x: Wrap, y: Wrap];
}

/** Perceptual roughness, widened by the spread of the normals under each texel, whose mean is `rgba32float`. */
export interface RoughnessStep extends Shape {
  kind: 'roughness';
  inputs: [level: Step, meanNormals: Step];
  channels: number[];
}

export type HostStep =
  | ArrangeStep
  | MergeStep
  | BleedStep
  | ClampStep
  | CountStep
  | CoverageStep
  | RoughnessStep
  | Sh1Step
  | CropStep
  | PasteStep
  | DecodeStep
  | RdoStep;

const HOST_KINDS = new Set<string>([
  'arrange',
  'merge',
  'bleed',
  'clamp',
  'count',
  'coverage',
  'roughness',
  'sh1',
  'crop',
  'paste',
  'decode',
  'rdo',
]);

export function isHostStep(step: Step): step is HostStep {
  return HOST_KINDS.has(step.kind);
}

declare module './step.ts' {
  interface StepKinds {
    host: HostStep;
  }
}
