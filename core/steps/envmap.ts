// Light on a sphere. A cube is one rgba32float image of its faces, one below the other, whose alpha is 1.
// A panorama's top is +Y, its centre +Z, and +X lies a quarter of its width right of that.

import type { Shape } from '../texture.ts';
import type { Step } from './step.ts';

/** Light is held between 0 and this, so that no sum overflows. */
export const BRIGHTEST = 2 ** 64;

/** Patches along a side of a face at the top of a tree, and on the whole cube. */
export const ROOT_SIDE = 4;
export const ROOTS = 6 * ROOT_SIDE ** 2;

/** A patch with less energy than this has its direction scaled down, which avoids dividing by nothing. */
export const FAINTEST = 2 ** -80;

interface SkyStep extends Shape {
  kind: 'envmap';
  inputs: [Step];
}

/**
 * A panorama or a cube at another size: means by solid angle. Light out of range is clamped, and counted.
 * A panorama comes out as r32float, three to a texel, so that a band of an 8k one fits a 128 MiB binding.
 */
export interface SkyResizeStep extends SkyStep {
  mode: 'resize';
  surface: 'panorama' | 'cube';
  /** The first row of the panorama, or of each face, is its bottom. */
  flipY: boolean;
}

/** Directions have x negated under `mirror`, and are then turned by `turn` degrees from +Z toward +X. */
export interface Orientation {
  mirror: boolean;
  turn: number;
}

/**
 * Each texel is the mean by solid angle of the input's texels over it, their corners joined by great circles.
 * The input is a resized panorama of at least 256×128, or a cube of at least 32. A cube that is made has at
 * least 16. For an octahedral map, no input texel may cross an axis plane.
 */
export interface SkyProjectStep extends SkyStep, Orientation {
  mode: 'project';
  from: 'panorama' | 'cube';
  onto: 'cube' | 'octahedron';
}

/**
 * A quadtree over a cube whose side is a power of two, as deep as its height allows. The roots come first, face by
 * face in Z order, and patch p has the children ROOTS + 4p to ROOTS + 4p + 3. A patch is four texels: its energy
 * (light × solid angle), then the x, y and z of its mean direction, weighted by each channel's energy.
 */
export interface SkyPatchesStep extends SkyStep {
  mode: 'patches';
}

/**
 * A cube of light under the GGX lobe D(h) · n·l around each texel's direction, summed over a tree of patches.
 * With alpha 1 that is the cosine lobe. The sum is divided by that of the alpha channel.
 *
 * A patch gives way to its children as `detail` · solid angle / (distance² + min(2 · alpha, ½)²) goes from 1 to 1½.
 */
export interface SkyFilterStep extends SkyStep {
  mode: 'filter';
  alpha: number;
  detail: number;
}

/** Nine texels for each row of a cube: its energy times each real spherical harmonic of bands 0 to 2. */
export interface SkyHarmonicsStep extends SkyStep {
  mode: 'harmonics';
}

export type EnvmapStep = SkyResizeStep | SkyProjectStep | SkyPatchesStep | SkyFilterStep | SkyHarmonicsStep;

declare module './step.ts' {
  interface StepKinds {
    envmap: EnvmapStep;
  }
}
