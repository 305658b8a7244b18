// A candidate holds only its levels. The steps between them are worked out here: as correctly rounded, and
// as low and as high as their margins allow, since the candidate's maker may have rounded either way.

import { FORMATS } from '../core/formats.ts';
import type { Step } from '../core/steps/step.ts';
import { createImage, type Image } from '../core/texture.ts';
import type { Span } from './bands.ts';
import { expectation } from './evaluate.ts';
import { blankAnswer, type Exact, type Expectation } from './expectation.ts';
import { quantize } from './rounding.ts';
import { texelWriter, type Rows } from './texels.ts';

/** The correctly rounded image of a step, then the lowest and the highest where those differ from it. */
export type Readings<Of = Image> = Of[];

/** Puts the numbers at one end of the margin into `into`: `side` is −1 or 1. */
export function shift({ value, margin }: Exact, side: number, into: Float64Array): Float64Array {
  for (let c = 0; c < into.length; c++)
    into[c] = margin && Number.isFinite(value[c]) ? value[c] + side * margin[c] : value[c];
  return into;
}

/** What `step` should give. Its margin takes in every reading of its inputs. */
export function expectationFrom(step: Step, inputs: Readings<Rows>[]): Expectation {
  const from = (reading: number): Expectation =>
    expectation(
      step,
      inputs.map((images) => images[reading] ?? images[0]),
    );
  const nearest = from(0);
  if (inputs.every(({ length }) => length === 1)) return nearest;
  const extremes = [from(1), from(2)];
  const { margin } = blankAnswer(FORMATS[step.format].channels);
  return (x, y) => {
    const exact = nearest(x, y);
    exact.finishMargin?.();
    for (let c = 0; c < margin.length; c++) margin[c] = exact.margin?.[c] ?? 0;
    for (const extreme of extremes) {
      const other = extreme(x, y);
      other.finishMargin?.();
      for (let c = 0; c < margin.length; c++)
        margin[c] = Math.max(
          margin[c],
          (Math.abs(other.value[c] - exact.value[c]) || 0) + (other.margin?.[c] ?? 0),
        );
    }
    return { value: exact.value, margin, rounding: exact.rounding };
  };
}

/** The readings of some rows of a step, each as an image of those rows alone. */
export function readingsOf(step: Step, { top, bottom }: Span, inputs: Readings<Rows>[]): Readings {
  const expected = expectationFrom(step, inputs);
  const format = FORMATS[step.format];
  const images = [0, 1, 2].map(() => createImage({ ...step, height: bottom - top }));
  const [writeNearest, writeLow, writeHigh] = images.map(texelWriter);
  const end = new Float64Array(format.channels);
  for (let y = top; y < bottom; y++) {
    for (let x = 0; x < step.width; x++) {
      const exact = expected(x, y);
      exact.finishMargin?.();
      writeNearest(x, y - top, quantize(format, exact.value, exact.rounding));
      writeLow(x, y - top, quantize(format, shift(exact, -1, end), exact.rounding));
      writeHigh(x, y - top, quantize(format, shift(exact, 1, end), exact.rounding));
    }
  }
  return images[1].data.every((byte, at) => byte === images[2].data[at]) ? [images[0]] : images;
}
