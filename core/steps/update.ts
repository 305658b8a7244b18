// The steps of a partial update. Their images are stacks: several layers, one below the other.

import type { Shape, Size } from '../texture.ts';
import type { ResampleStep } from './resample.ts';
import type { Step } from './step.ts';

/** The same rectangle in each of some layers. */
export interface Box extends Size {
  x: number;
  y: number;
  firstLayer: number;
  layers: number;
}

/** A box of the input, whose layers are `layerHeight` tall. The input's bytes are read as the step's format. */
export interface CropStep extends Shape {
  kind: 'crop';
  inputs: [Step];
  box: Box;
  layerHeight: number;
  /** Each layer's rows are reversed. */
  mirrorY: boolean;
}

/** A stack, with a box of it replaced. Both inputs' bytes are read as the step's format. */
export interface PasteStep extends Shape {
  kind: 'paste';
  inputs: [stack: Step, content: Step];
  box: Box;
  layerHeight: number;
}

/** The box `to` of what `whole` makes. The input is the box `from` of what `whole` reads, and holds every tap. */
export interface WindowStep extends Shape {
  kind: 'window';
  inputs: [Step];
  whole: ResampleStep;
  from: Box;
  to: Box;
}

export function stackSize({ width, height, layers }: Size & { layers: number }): Size {
  return { width, height: height * layers };
}

/** `layers` of the `count` layers or slices in a step, from `firstLayer`. `mirrorY` reverses the rows of each. */
export function cropLayers(step: Step, count: number, firstLayer: number, layers = 1, mirrorY = false): Step {
  const { format, width } = step;
  const height = step.height / count;
  const box = { x: 0, y: 0, width, height, firstLayer, layers };
  return {
    kind: 'crop',
    inputs: [step],
    format,
    width,
    height: height * layers,
    box,
    layerHeight: height,
    mirrorY,
  };
}

declare module './step.ts' {
  interface StepKinds {
    window: WindowStep;
  }
}
