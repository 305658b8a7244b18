import type { Shape } from '../texture.ts';
import type { Step } from './step.ts';

/** A square rgba32float octahedral map, with what lies beyond its edges on the sphere around it. */
export interface AtlasStep extends Shape {
  kind: 'atlas';
  inputs: [Step];
  /** At most the side of the map. */
  border: number;
  /** The input's first row is its bottom. */
  flipY: boolean;
}

declare module './step.ts' {
  interface StepKinds {
    atlas: AtlasStep;
  }
}
