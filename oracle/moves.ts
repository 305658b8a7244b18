// The steps that move texels and compute nothing.

import type { ArrangeStep, BleedStep, MergeStep } from '../core/steps/host.ts';
import type { Wrap } from '../core/steps/resample.ts';
import type { Image } from '../core/texture.ts';
import type { Expectation } from './expectation.ts';
import { wrapped } from './footprints.ts';
import { texelReader } from './texels.ts';

export function expectArrange(step: ArrangeStep, [input]: Image[]): Expectation {
  const read = texelReader(input);
  return (x, y) => {
    const [u, v] = step.transpose ? [y, x] : [x, y];
    return { value: read(step.mirrorX ? input.width - 1 - u : u, step.mirrorY ? input.height - 1 - v : v) };
  };
}

export function expectMerge(step: MergeStep, inputs: Image[]): Expectation {
  const readers = inputs.map(texelReader);
  return (x, y) => ({ value: step.from.map((input, channel) => readers[input](x, y)[channel]) });
}

/** Along one line, the least of each distance plus the way to it. Two laps carry it round a seam. */
function spread(distances: Float64Array, start: number, stride: number, length: number, wrap: Wrap): void {
  for (const direction of [1, -1]) {
    for (let i = 0; i < 2 * length; i++) {
      const here = wrapped(direction * i, length, 'repeat');
      const behind = distances[start + stride * wrapped(here - direction, length, wrap)];
      distances[start + stride * here] = Math.min(distances[start + stride * here], behind + 1);
    }
  }
}

export function expectBleed(step: BleedStep, [input]: Image[]): Expectation {
  const { width, height, wrap, radius = Infinity } = step;
  const read = texelReader(input);
  const at = (index: number): number[] => read(index % width, Math.floor(index / width));
  const distances = Float64Array.from({ length: width * height }, (_, index) =>
    at(index)[3] > 0 ? 0 : Infinity,
  );
  for (let y = 0; y < height; y++) spread(distances, y * width, 1, width, wrap[0]);
  for (let x = 0; x < width; x++) spread(distances, x, width, height, wrap[1]);

  const origins = new Int32Array(width * height).fill(-1);
  const originOf = (start: number): number => {
    const way: number[] = [];
    let index = start;
    while (origins[index] < 0 && distances[index] > 0 && distances[index] < Infinity) {
      way.push(index);
      const [x, y] = [index % width, Math.floor(index / width)];
      const around = [
        [x - 1, y],
        [x + 1, y],
        [x, y - 1],
        [x, y + 1],
      ];
      const own = distances[index];
      index = around
        .map(([u, v]) => wrapped(v, height, wrap[1]) * width + wrapped(u, width, wrap[0]))
        .find((next) => distances[next] < own)!;
    }
    const origin = origins[index] < 0 ? index : origins[index];
    for (const passed of way) origins[passed] = origin;
    return origin;
  };
  return (x, y) => {
    const index = y * width + x;
    return { value: at(distances[index] > radius ? index : originOf(index)).with(3, read(x, y)[3]) };
  };
}
