// A candidate holds only its levels. The steps between them are worked out here: as correctly rounded, and
// as low and as high as their margins allow, since the candidate's maker may have rounded either way.

import { FORMATS } from '../core/formats.ts';
import type { Step } from '../core/steps/step.ts';
import { createImage, type Image } from '../core/texture.ts';
import { expectation } from './evaluate.ts';
import type { Exact, Expectation } from './expectation.ts';
import { quantize } from './rounding.ts';
import { texelWriter } from './texels.ts';

/** The correctly rounded image, then the lowest and the highest where those differ from it. */
export type Readings = Map<Step, Image[]>;

/** The numbers at one end of the margin: `side` is −1 or 1. */
export function shifted({ value, margin }: Exact, side: number): number[] {
  return margin
    ? value.map((exact, c) => (Number.isFinite(exact) ? exact + side * margin[c] : exact))
    : value;
}

/** What `step` should give. Its margin takes in every reading of its inputs. */
export function expectationFrom(step: Step, readings: Readings): Expectation {
  const inputs = step.inputs.map((input) => readingsOf(input, readings));
  const from = (reading: number): Expectation =>
    expectation(
      step,
      inputs.map((images) => images[reading] ?? images[0]),
    );
  const nearest = from(0);
  if (inputs.every(({ length }) => length === 1)) return nearest;
  const extremes = [from(1), from(2)];
  const widened = (x: number, y: number): Exact => {
    const exact = nearest(x, y);
    const all = [exact, ...extremes.map((extreme) => extreme(x, y))];
    const margin = exact.value.map((centre, c) =>
      Math.max(...all.map((other) => (Math.abs(other.value[c] - centre) || 0) + (other.margin?.[c] ?? 0))),
    );
    return { ...exact, margin };
  };
  return Object.assign(widened, { samples: nearest.samples });
}

function readingsOf(step: Step, readings: Readings): Image[] {
  const known = readings.get(step);
  if (known) return known;
  const expected = expectationFrom(step, readings);
  const format = FORMATS[step.format];
  const images = [createImage(step), createImage(step), createImage(step)];
  const [writeNearest, writeLow, writeHigh] = images.map(texelWriter);
  for (let y = 0; y < step.height; y++) {
    for (let x = 0; x < step.width; x++) {
      const exact = expected(x, y);
      const nearest = quantize(format, exact.value, exact.rounding);
      writeNearest(x, y, nearest);
      writeLow(x, y, exact.margin ? quantize(format, shifted(exact, -1), exact.rounding) : nearest);
      writeHigh(x, y, exact.margin ? quantize(format, shifted(exact, 1), exact.rounding) : nearest);
    }
  }
  const certain = images[1].data.every((byte, at) => byte === images[2].data[at]);
  readings.set(step, certain ? [images[0]] : images);
  return readings.get(step)!;
}
