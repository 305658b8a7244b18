import type { Shape } from '../texture.ts';
import type { Step } from './step.ts';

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
  /** Also find `Counts.maxRelativeError`. */
  measure: boolean;
}

declare module './step.ts' {
  interface StepKinds {
    convert: ConvertStep;
  }
}
