import type { Step } from '../steps.ts';
import type { Shape } from '../texture.ts';

/** A square rgba32float octahedral map, with what lies beyond its edges on the sphere around it. */
export interface AtlasStep extends Shape {
  kind: 'atlas';
  inputs: [Step];
  /** At most the side of the map. */
  border: number;
  /** The input's first row is its bottom. */
  flipY: boolean;
}
