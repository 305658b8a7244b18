// A conservative pyramid by its definition: each texel bounds every source texel that its area touches.
// No footprint is used, so a mistake in those cannot pass here.

import { FORMATS } from '../core/formats.ts';
import type { Reduction, Slices } from '../core/steps/resample.ts';
import type { Image } from '../core/texture.ts';
import { stepAt } from './rounding.ts';
import { texelReader, type TexelReader } from './texels.ts';
import { addMismatch, paint, type Judgement, type Terms } from './verdict.ts';

/** The cells of `from` that share some length with cell `index` of `to`, when both span the same line. */
function touched(index: number, to: number, from: number): [start: number, end: number] {
  return [Math.floor((index * from) / to), Math.ceil(((index + 1) * from) / to)];
}

/** The source rows that row `y` touches, where the slices of a volume lie one below the other. */
function touchedRows(y: number, image: Image, source: Image, { from, to }: Slices): number[] {
  const [height, sourceHeight] = [image.height / to, source.height / from];
  const [front, back] = touched(Math.floor(y / height), to, from);
  const [top, bottom] = touched(y % height, height, sourceHeight);
  const rows: number[] = [];
  for (let z = front; z < back; z++)
    for (let row = top; row < bottom; row++) rows.push(z * sourceHeight + row);
  return rows;
}

/** The tightest bound of a box. A side is −1 for a minimum and 1 for a maximum. */
function boundOf(read: TexelReader, sides: number[], [left, right]: number[], rows: number[]): number[] {
  const bound = sides.map((side) => -side * Infinity);
  for (const y of rows) {
    for (let x = left; x < right; x++) {
      const texel = read(x, y);
      for (let c = 0; c < sides.length; c++)
        if (sides[c] * texel[c] > sides[c] * bound[c]) bound[c] = texel[c];
    }
  }
  return bound;
}

/** An error is how far a texel lies on the wrong side of the tightest bound. */
export function checkBounds(
  verdict: Judgement,
  source: Image,
  image: Image,
  reduction: Reduction,
  { layer, tolerance = 0, stopEarly }: Terms,
  slices: Slices = { from: 1, to: 1 },
): void {
  const format = FORMATS[image.format];
  const sides = format.bits.map((_, c) =>
    reduction === 'min' || (reduction === 'minmax' && c % 2 === 0) ? -1 : 1,
  );
  const [readSource, read] = [texelReader(source), texelReader(image)];
  verdict.tolerance = tolerance;
  for (let y = 0; y < image.height; y++) {
    const rows = touchedRows(y, image, source, slices);
    for (let x = 0; x < image.width; x++) {
      const bound = boundOf(readSource, sides, touched(x, image.width, source.width), rows);
      const actual = read(x, y);
      if (actual.every((stored, c) => stored === bound[c])) continue;
      const errors = actual.map((stored, c) =>
        sides[c] * stored >= sides[c] * bound[c] ? 0 : Math.abs(stored - bound[c]) / stepAt(format, bound, c),
      );
      const error = Math.max(...errors);
      if (Number.isFinite(error)) verdict.maxError = Math.max(verdict.maxError, error);
      paint(verdict, y * image.width + x, error <= tolerance, error);
      if (error <= tolerance) continue;
      addMismatch(verdict, { layer, x, y }, bound, actual);
      if (stopEarly) return;
    }
  }
}
