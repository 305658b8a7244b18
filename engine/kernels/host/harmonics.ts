// The sums of each row of a cube, added up into nine coefficients.

import type { Orientation } from '../../../core/steps/envmap.ts';
import type { Sh1Step } from '../../../core/steps/probes.ts';
import type { Image } from '../../../core/texture.ts';

export const BASIS = ['1', 'y', 'z', 'x', 'xy', 'yz', '3z^2-1', 'xz', 'x^2-y^2'];

/** What convolving with the cosine lobe over π does to each band (Ramamoorthi and Hanrahan). */
const COSINE_LOBE = [1, 2 / 3, 2 / 3, 2 / 3, 1 / 4, 1 / 4, 1 / 4, 1 / 4, 1 / 4];

const ODD_IN_X = [3, 4, 7];
const ODD_IN_Z = [2, 5, 7];

/** `world` at most negates x or z. */
export function coefficientsOf(rows: Image, world: Orientation): Record<string, number[][]> {
  const floats = new Float32Array(rows.data.buffer, rows.data.byteOffset, rows.data.length / 4);
  const odd = world.turn === 0 ? ODD_IN_X : ODD_IN_Z;
  const coefficients = BASIS.map((_, harmonic) =>
    [0, 1, 2].map((channel) => {
      let sum = 0;
      for (let y = 0; y < rows.height; y++) sum += floats[4 * (y * rows.width + harmonic) + channel];
      return world.mirror && odd.includes(harmonic) ? -sum : sum;
    }),
  );
  const irradiance = coefficients.map((color, harmonic) =>
    color.map((value) => value * COSINE_LOBE[harmonic]),
  );
  return { coefficients, irradiance };
}

export function sh1({ format, width, height, world }: Sh1Step, [rows]: Image[]): Image {
  const firstFour = coefficientsOf(rows, world).irradiance.slice(0, 4);
  const floats = Float32Array.from([0, 1, 2].flatMap((channel) => firstFour.map((color) => color[channel])));
  return { format, width, height, data: new Uint8Array(floats.buffer) };
}
