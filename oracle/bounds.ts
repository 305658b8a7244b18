// A conservative pyramid by its definition: each texel bounds every source texel that its area touches.
// No footprint is used, so a mistake in those cannot pass here.

import { FORMATS, isFloat } from '../core/formats.ts';
import type { Reduction, Slices } from '../core/steps/resample.ts';
import type { Size } from '../core/texture.ts';
import { BAND_COST, spansOf, type Band, type Span } from './bands.ts';
import { stepAt } from './rounding.ts';
import { texelLoader, type Rows } from './texels.ts';
import { addMismatch, inUnits, openFindings, paint, type Findings, type Terms } from './verdict.ts';

/** The cells of `from` that share some length with cell `index` of `to`, when both span the same line. */
function touched(index: number, to: number, from: number): [start: number, end: number] {
  return [Math.floor((index * from) / to), Math.ceil(((index + 1) * from) / to)];
}

/** The bound that is asked of a level, and the depths of the source and the level. An image is one slice. */
export interface Bound {
  reduction: Reduction;
  slices: Slices;
}

/** The source rows that row `y` touches, where the slices of a volume lie one below the other. */
function touchedRows(y: number, image: Size, source: Size, { from, to }: Slices): number[] {
  const [height, sourceHeight] = [image.height / to, source.height / from];
  const [front, back] = touched(Math.floor(y / height), to, from);
  const [top, bottom] = touched(y % height, height, sourceHeight);
  const rows: number[] = [];
  for (let z = front; z < back; z++)
    for (let row = top; row < bottom; row++) rows.push(z * sourceHeight + row);
  return rows;
}

export function boundBands(source: Size, image: Size, { slices }: Bound): Band[] {
  const { height } = image;
  const sliceOf = (y: number): number[] =>
    touched(Math.floor((y * slices.to) / height), slices.to, slices.from);
  const rowsAt = (y: number): number[] =>
    slices.from > 1
      ? sliceOf(y).map((z) => (z * source.height) / slices.from)
      : touched(y, height, source.height);
  const cost = source.width * Math.max(1, source.height / height);
  return spansOf(height, Math.ceil(BAND_COST / cost)).map(({ top, bottom }) => ({
    top,
    bottom,
    reads: { top: rowsAt(top)[0], bottom: rowsAt(bottom - 1)[1] },
    cost: cost * (bottom - top),
  }));
}

/** An error is how far a texel lies on the wrong side of the tightest bound. */
export function checkBounds(
  source: Rows,
  image: Rows,
  { reduction, slices }: Bound,
  span: Span,
  terms: Terms,
): Findings {
  const { layer, tolerance = 0, stopEarly } = terms;
  const format = FORMATS[image.format];
  const { channels } = format;
  // A side is −1 for a minimum and 1 for a maximum.
  const sides = format.bits.map((_, c) =>
    reduction === 'min' || (reduction === 'minmax' && c % 2 === 0) ? -1 : 1,
  );
  const [loadSource, load] = [texelLoader(source), texelLoader(image)];
  const [texel, bound, actual, errors] = [4, channels, channels, channels].map(
    (length) => new Float64Array(length),
  );
  const columns = Array.from({ length: image.width }, (_, x) => touched(x, image.width, source.width));
  const findings = openFindings(image.width, span, tolerance);

  const findBound = (across: number[], down: number[]): void => {
    for (let c = 0; c < channels; c++) bound[c] = -sides[c] * Infinity;
    for (const y of down) {
      for (let x = across[0]; x < across[1]; x++) {
        loadSource(x, y, texel, 0);
        for (let c = 0; c < channels; c++) if (sides[c] * texel[c] > sides[c] * bound[c]) bound[c] = texel[c];
      }
    }
  };

  const judgeUnequal = (x: number, y: number): void => {
    for (let c = 0; c < channels; c++)
      errors[c] =
        sides[c] * actual[c] >= sides[c] * bound[c]
          ? 0
          : Math.abs(actual[c] - bound[c]) / stepAt(format, bound, c);
    const error = Math.max(...errors);
    const accepted = error <= tolerance;
    if (Number.isFinite(error)) findings.maxError = Math.max(findings.maxError, error);
    paint(findings, terms, span.top, (y - span.top) * image.width + x, accepted, error);
    if (!accepted) addMismatch(findings, { layer, x, y }, bound, actual);
    // Every texel is allowed the same, so the errors themselves rank them.
    const share = Number.isNaN(error) ? Infinity : error;
    if (share <= findings.share) return;
    const channel = errors.findIndex((own) => Object.is(own, error));
    const deviation = {
      value: bound[channel],
      step: stepAt(format, bound, channel),
      error,
      allowed: tolerance,
      floats: isFloat(format),
    };
    findings.share = share;
    findings.worst = { layer, x, y, channel, ...inUnits(deviation, terms) };
  };

  for (let y = span.top; y < span.bottom; y++) {
    const rows = touchedRows(y, image, source, slices);
    for (let x = 0; x < image.width; x++) {
      findBound(columns[x], rows);
      load(x, y, actual, 0);
      findings.texels++;
      let equal = true;
      for (let c = 0; c < channels; c++) equal &&= actual[c] === bound[c];
      if (!equal) judgeUnequal(x, y);
      if (stopEarly && findings.mismatches > 0) return findings;
    }
  }
  return findings;
}
