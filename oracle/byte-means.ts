// Most of what is judged are means of four 8-bit channels with no negative weight. Here is their definition again, for
// a row at a time, which takes a third of the time. It passes only the codes that are plainly right: any other texel is
// judged by resample.ts.

import { FORMATS } from '../core/formats.ts';
import type { ResampleStep } from '../core/steps/resample.ts';
import type { Step } from '../core/steps/step.ts';
import { NEAR_TIE } from './expectation.ts';
import { footprintsOf, type Tap } from './footprints.ts';
import { lightOfCodes, linearToSrgb } from './srgb.ts';
import type { Rows } from './texels.ts';

/** Gives the first texel of row `y`, from `x` on, that is not plainly right. The row's width, if there is none. */
export type Skipper = (x: number, y: number, soFar: { maxError: number; share: number }) => number;

const CODES = new Float64Array(256).map((_, code) => code);

/** Colour is weighted by alpha, unless that leaves no weight. `meaning` is what each colour code stands for. */
function findMeans(
  data: Uint8Array,
  starts: number[],
  down: Tap[],
  columns: Tap[][],
  meaning: Float64Array,
  alphaWeighted: boolean,
  means: Float64Array,
): void {
  for (let x = 0; x < columns.length; x++) {
    const across = columns[x];
    let total = 0,
      red = 0,
      green = 0,
      blue = 0,
      alpha = 0,
      shownRed = 0,
      shownGreen = 0,
      shownBlue = 0;
    for (let j = 0; j < down.length; j++) {
      for (let i = 0; i < across.length; i++) {
        const at = starts[j] + 4 * across[i].index;
        const weight = down[j].weight * across[i].weight;
        const shown = weight * CODES[data[at + 3]];
        const r = meaning[data[at]];
        const g = meaning[data[at + 1]];
        const b = meaning[data[at + 2]];
        total += weight;
        red += weight * r;
        green += weight * g;
        blue += weight * b;
        alpha += shown;
        shownRed += shown * r;
        shownGreen += shown * g;
        shownBlue += shown * b;
      }
    }
    const byAlpha = alphaWeighted && alpha > 0;
    means[4 * x] = byAlpha ? shownRed / alpha : red / total;
    means[4 * x + 1] = byAlpha ? shownGreen / alpha : green / total;
    means[4 * x + 2] = byAlpha ? shownBlue / alpha : blue / total;
    means[4 * x + 3] = alpha / total;
  }
}

function encodeColors(means: Float64Array): void {
  for (let at = 0; at < means.length; at++) if ((at & 3) < 3) means[at] = 255 * linearToSrgb(means[at]);
}

/** The first code that is not the nearest one, or is further from its mean than the limit of colour or of alpha. */
function firstDoubtful(
  means: Float64Array,
  codes: Uint8Array,
  start: number,
  from: number,
  colorLimit: number,
  alphaLimit: number,
): number {
  for (let at = from; at < means.length; at++) {
    const code = codes[start + at];
    const error = Math.abs(code - means[at]);
    if (
      !(error <= ((at & 3) < 3 ? colorLimit : alphaLimit)) ||
      (error >= 0.5 && (error > 0.5 || code % 2 === 1))
    )
      return at;
  }
  return means.length;
}

export function isByteMean(step: Step): step is ResampleStep {
  if (step.kind !== 'resample' || step.reduction !== 'average' || step.normals) return false;
  return ['area', 'bilinear', 'spd'].includes(step.filter) && /^(rgba|bgra)8unorm/.test(step.format);
}

export function byteMeansSkipper(step: ResampleStep, input: Rows, actual: Rows): Skipper {
  const srgb = FORMATS[step.format].encoding === 'srgb';
  const { columns, rows, twoByTwo } = footprintsOf(step);
  // The least that is allowed of colour, and of alpha.
  const [color, alpha] = [twoByTwo && !srgb, twoByTwo].map((exact) => (exact ? 0.5 : 0.5 + NEAR_TIE));
  const means = new Float64Array(4 * step.width);
  let row = -1;
  return (x, y, { maxError, share }) => {
    if (y !== row) {
      const starts = rows[y].map(({ index }) => 4 * input.width * (index - (input.top ?? 0)));
      findMeans(
        input.data,
        starts,
        rows[y],
        columns,
        srgb ? lightOfCodes(255) : CODES,
        step.alphaWeighted,
        means,
      );
      if (srgb) encodeColors(means);
      row = y;
    }
    // A texel that could be the worst so far must be measured.
    const colorLimit = Math.min(maxError, share * color);
    const start = 4 * step.width * (y - (actual.top ?? 0));
    return (
      firstDoubtful(means, actual.data, start, 4 * x, colorLimit, Math.min(maxError, share * alpha)) >> 2
    );
  };
}
