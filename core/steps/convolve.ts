import type { Shape } from '../texture.ts';
import type { Step } from './step.ts';

/** Both sides are odd. Weights are in rows, top first. */
export interface ConvolutionKernel {
  width: number;
  height: number;
  weights: Float32Array;
}

export type ConvolveWrap = 'zero' | 'repeat' | 'clamp';

/**
 * Each channel of a float32 image, convolved with a centred kernel: the weight at (i, j) from the centre takes
 * the texel at (x − i, y − j). A weight of zero takes nothing, not even a NaN. Finite sums saturate.
 */
export interface ConvolveStep extends Shape {
  kind: 'convolve';
  inputs: [Step];
  kernel: ConvolutionKernel;
  wrap: ConvolveWrap;
  /** The input holds no NaN and no Inf. */
  finite: boolean;
  /** Made by FFTs of this size, which has an error bound of its own. The input must then be finite. */
  fft?: [width: number, height: number];
}

declare module './step.ts' {
  interface StepKinds {
    convolve: ConvolveStep;
  }
}
