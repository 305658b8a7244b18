// What a job's figures are, as plain data. A planner says so beside its own way of working them out, and the oracle
// works them out again.

import type { Orientation } from './envmap.ts';
import type { ClampStep } from './host.ts';
import type { Binning, StatsStep, Weighting } from './stats.ts';
import type { Step } from './step.ts';

/** The steps of a stats job, and which figures to take from them. */
export interface Survey {
  range: StatsStep;
  spread: StatsStep;
  weighted?: StatsStep<Weighting>;
  binned?: StatsStep<Binning>;
  /** The input is a volume of this many slices, one below the other. */
  slices?: number;
  /** Some texels weigh more than others. */
  uneven: boolean;
  luminance: boolean;
  histogram: boolean;
  coverage: boolean;
}

/** An atlas's tiles lie in rows from the top left, each inside its own border. Cells without a tile are zero. */
export interface Grid {
  count: number;
  tileSize: number;
  border: number;
  columns: number;
  rows: number;
}

export type FigureRule = {
  /** Of the operation in a pipeline whose figures these are. */ stepIndex?: number;
} & (
  | { kind: 'stats'; survey: Survey; cubes: boolean }
  /** Of a cube, in the axes of `world`. With `layered`, each run has an entry in `layers`. */
  | { kind: 'harmonics'; cube: Step; world: Orientation; layered: boolean }
  | { kind: 'atlas'; grid: Grid }
  /** What these conversions counted, together. */
  | { kind: 'counts'; steps: Step[] }
  /** What `maxLuminance` took. */
  | { kind: 'fireflies'; step: ClampStep }
  /** For each level of the chain, the step that counts its covered texels. */
  | { kind: 'coverage'; steps: Step[] }
  /** What compression cost. The first block step is of this level of the chain, and `fromInput` read the input's texels. */
  | { kind: 'blocks'; firstLevel: number; fromInput: Step[] }
);
