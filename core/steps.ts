// A job is lowered to a graph of steps, each of which makes one image from others. A step only says what
// its image is. The oracle and each backend work that out in their own way.

import type { AtlasStep } from './steps/atlas.ts';
import type { ColorStep } from './steps/color.ts';
import type { ConvolveStep } from './steps/convolve.ts';
import type { EnvmapStep } from './steps/envmap.ts';
import type { HostStep } from './steps/host.ts';
import type { StatsStep } from './steps/stats.ts';
import type { TilesStep } from './steps/tiles.ts';
import type { WindowStep } from './steps/update.ts';
import type { Image, Shape } from './texture.ts';

/** One level of an input, its bytes read as `format`. */
export interface SourceStep extends Shape {
  kind: 'source';
  inputs: [];
  /** Which input texture. Files that are stacked as layers are one. */
  operand: number;
  level: number;
  /** This many layers, one below the other, as one tall image. */
  stack?: number;
}

/** A level of the only input. */
export function sourceStep({ format, width, height }: Shape, level = 0): SourceStep {
  return { kind: 'source', inputs: [], operand: 0, level, format, width, height };
}

/** Where a channel comes from: a channel of the input, or a constant. */
export type ChannelSource = 0 | 1 | 2 | 3 | 'zero' | 'one';

export type Rounding = 'nearest' | 'down' | 'up';

/**
 * Each texel in another format. Its meaning is kept, except that codes are kept between an integer format
 * and any other that is not float. What the format cannot hold saturates.
 */
export interface ConvertStep extends Shape {
  kind: 'convert';
  inputs: [Step];
  /** The input's colour codes are sRGB-encoded, whatever its format says. */
  decodeSrgb: boolean;
  /** Four entries, also for a narrower format: `alpha` uses the fourth. */
  channels: ChannelSource[];
  alpha: 'keep' | 'premultiply' | 'unpremultiply';
  /** One a channel. Under `down` and `up`, NaN becomes the infinity on that side. */
  rounding: Rounding[];
  /** NaN becomes 0 and ±Inf ±65504. */
  makeFinite: boolean;
  /** Also find `Tally.maxRelativeError`. */
  measure: boolean;
}

export type WideFilter = 'triangle' | 'mitchell' | 'lanczos3' | 'kaiser';
export type Filter = 'area' | 'bilinear' | 'spd' | WideFilter;
export type Wrap = 'clamp' | 'repeat' | 'mirror';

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
}

export type Step =
  | SourceStep
  | HostStep
  | ConvertStep
  | StatsStep
  | ConvolveStep
  | EnvmapStep
  | AtlasStep
  | ColorStep
  | TilesStep
  | WindowStep
  | ResampleStep;

/** Texels of a `convert` step that held a NaN, held an Inf, or held a finite value out of range. */
export interface Tally {
  nan: number;
  infinite: number;
  clamped: number;
  /** Over the other texels: the largest change of a channel, relative to the texel's largest channel. */
  maxRelativeError: number;
  /** Of a `count` or `coverage` step: texels that pass the alpha test. */
  covered?: number;
}

/** What running steps gave, for one layer. */
export interface Outcome {
  images: Map<Step, Image>;
  tallies: Map<Step, Tally>;
}

export function emptyTally(): Tally {
  return { nan: 0, infinite: 0, clamped: 0, maxRelativeError: 0 };
}

export function addTallies(a: Tally, b: Tally): Tally {
  return {
    nan: a.nan + b.nan,
    infinite: a.infinite + b.infinite,
    clamped: a.clamped + b.clamped,
    maxRelativeError: Math.max(a.maxRelativeError, b.maxRelativeError),
    ...(b.covered !== undefined && { covered: (a.covered ?? 0) + b.covered }),
  };
}

/** Every step that `outputs` need, each after its inputs. The walk stops short of those that are `known`. */
export function stepsFor(outputs: readonly Step[], known?: ReadonlyMap<Step, unknown>): Step[] {
  const ordered = new Set<Step>();
  const visit = (step: Step): void => {
    if (ordered.has(step) || known?.has(step)) return;
    step.inputs.forEach(visit);
    ordered.add(step);
  };
  outputs.forEach(visit);
  return [...ordered];
}
