// Irradiance volumes: a probe's harmonics, and where a shader finds each probe.

import { FORMATS } from '../core/formats.ts';
import type { ProbeGrid, Sh1Step } from '../core/steps/probes.ts';
import { createImage, type Image } from '../core/texture.ts';
import { BAND_GAINS } from './envmap/lighting.ts';
import { FACES, oriented, type Vector } from './envmap/sphere.ts';
import type { Expectation } from './expectation.ts';
import { texelReader } from './texels.ts';

export function expectSh1({ world }: Sh1Step, [rows]: Image[]): Expectation {
  const read = texelReader(rows);
  return (_, channel) => {
    const [sums, sizes] = [0, 1].map(() => [0, 0, 0, 0]);
    for (let y = 0; y < rows.height; y++) {
      for (let harmonic = 0; harmonic < 4; harmonic++) {
        const term = read(harmonic, y)[channel];
        sums[harmonic] += term;
        sizes[harmonic] += Math.abs(term);
      }
    }
    // The harmonics of band 1 are the components of a vector, and turn as it does.
    const [x, y, z] = oriented([sums[3], sums[1], sums[2]], world);
    const margin = 2 ** -40 * sizes.reduce((sum, size) => sum + size);
    return {
      value: [BAND_GAINS[0] * sums[0], ...[y, z, x].map((part) => BAND_GAINS[1] * part)],
      margin: sums.map(() => margin),
    };
  };
}

/** Which half of the height and which third of the depth hold each of a probe's texels. */
function placesOf({ kind, world }: ProbeGrid): [half: number, third: number][] {
  if (kind === 'sh1') return [0, 1, 2].map((channel) => [0, channel]);
  return FACES.map(([, , outward]) => {
    const normal: Vector = oriented(outward, world);
    const axis = normal.findIndex((part) => Math.abs(part) > 0.5);
    return [normal[axis] < 0 ? 1 : 0, axis];
  });
}

/** What a volume holds for each probe, in their order. */
export function probesIn(slices: Image[], grid: ProbeGrid): Image[] {
  const [columns, rows, depth] = grid.size;
  const [{ format }] = slices;
  const { bytes } = FORMATS[format];
  const places = placesOf(grid);
  const probes: Image[] = [];
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < rows; y++) {
      for (let x = 0; x < columns; x++) {
        const probe = createImage({ format, width: 1, height: places.length });
        for (const [texel, [half, third]] of places.entries()) {
          const start = ((half * rows + y) * columns + x) * bytes;
          probe.data.set(slices[third * depth + z].data.subarray(start, start + bytes), texel * bytes);
        }
        probes.push(probe);
      }
    }
  }
  return probes;
}
