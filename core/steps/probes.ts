// An irradiance volume. Each probe is made as a column of texels, which are then spread over the slices.

import type { Shape } from '../texture.ts';
import type { Orientation, SkyHarmonicsStep } from './envmap.ts';

/**
 * Three `rgba32float` texels, one below the other, for red, green and blue. Each holds the harmonics 1, y, z and x of
 * irradiance divided by π, in the axes of `world`.
 */
export interface Sh1Step extends Shape {
  kind: 'sh1';
  inputs: [SkyHarmonicsStep];
  world: Orientation;
}

/**
 * Probes count along x, then y, then z, and the volume is three such grids deep.
 *
 * - `ambient-cube`: a probe is a cube of one texel a face. The thirds of the depth hold the sides that face along x, y
 *   and z in `world`. Each is two grids high: first the positive side, then the negative one.
 * - `sh1`: the thirds hold a probe's three texels.
 */
export interface ProbeGrid {
  kind: 'ambient-cube' | 'sh1';
  size: [x: number, y: number, z: number];
  world: Orientation;
}
