// The spherical harmonics of a cube, straight from its texels.

import type { Orientation } from '../../core/steps/envmap.ts';
import { BAND_GAINS, harmonicError, HARMONICS, integrator } from '../envmap/lighting.ts';
import { oriented, type Vector } from '../envmap/sphere.ts';
import type { Readings } from '../intermediates.ts';
import { near, type Expected, type ExpectedFigures } from './expected.ts';

/** The names of the harmonics, in their order. */
export const BASIS_NAMES = ['1', 'y', 'z', 'x', 'xy', 'yz', '3z^2-1', 'xz', 'x^2-y^2'];

export function harmonicFigures(world: Orientation, [cube, ...extremes]: Readings): ExpectedFigures {
  const whole = { x: 0, y: 0, width: cube.width, height: cube.height };
  const [right, forward] = (
    [
      [1, 0, 0],
      [0, 0, 1],
    ] as Vector[]
  ).map((axis) => oriented(axis, world));
  const inWorld = HARMONICS.map(
    (harmonic) =>
      ([x, y, z]: Vector) =>
        harmonic([x * right[0] + z * forward[0], y, x * right[2] + z * forward[2]]),
  );
  const sums = integrator(cube, inWorld)(whole);
  // No harmonic is larger than 1, so another reading of the cube moves none by more than it moves the energy.
  const [lowest = sums, highest = sums] = extremes.map((reading) => integrator(reading, [])(whole));
  const marginOf = (c: number): number =>
    cube.height * harmonicError(sums[c] / cube.height, cube.width) + highest[c] - lowest[c];
  const scaled = (gainOf: (band: number) => number): Expected =>
    HARMONICS.map((_, harmonic) => {
      const gain = gainOf(Math.floor(Math.sqrt(harmonic)));
      return [0, 1, 2].map((c) => near(gain * sums[4 * (harmonic + 1) + c], gain * marginOf(c)));
    });
  return { coefficients: scaled(() => 1), irradiance: scaled((band) => BAND_GAINS[band]) };
}
