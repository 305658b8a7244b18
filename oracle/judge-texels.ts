// Some rows of an image against what they should be, texel by texel.

import { FORMATS, isFloat, type Format } from '../core/formats.ts';
import { LISTED_MISMATCHES } from '../core/report.ts';
import type { Span } from './bands.ts';
import type { Skipper } from './byte-means.ts';
import type { Exact, Expectation } from './expectation.ts';
import { shift } from './intermediates.ts';
import {
  clamp,
  highest,
  lowest,
  quantize,
  quantizeChannel,
  roundToSharedExponent,
  sharedExponent,
  stepAt,
} from './rounding.ts';
import { SAMPLED } from './sampling/sample.ts';
import { texelLoader, type Rows } from './texels.ts';
import { addMismatch, inUnits, openFindings, paint, type Findings, type Terms } from './verdict.ts';

function isCorrectlyRounded(format: Format, { value, rounding }: Exact, actual: Float64Array): boolean {
  const evenSteps = format.encoding !== 'shared-exponent';
  for (let c = 0; c < actual.length; c++) {
    const distance = Math.abs(actual[c] - value[c]);
    const direction = rounding ? rounding[c] : 'nearest';
    if (distance === 0 || (evenSteps && direction === 'nearest' && distance < stepAt(format, value, c) / 2))
      continue;
    if (actual[c] !== quantizeChannel(format, value, c, direction)) return false;
  }
  return true;
}

/** Whether codes are the nearest ones, and no nearer to failing than a texel before them. Most are, and need no more work. */
function isOrdinary(
  { value, margin, rounding }: Exact,
  actual: Float64Array,
  { maxError, share }: Findings,
): boolean {
  for (let c = 0; c < actual.length; c++) {
    const error = Math.abs(actual[c] - value[c]);
    if (error === 0) continue;
    const nearest = error < 0.5 || (error === 0.5 && actual[c] % 2 === 0);
    if (!nearest || (rounding && rounding[c] !== 'nearest')) return false;
    if (error > maxError || error > share * (0.5 + (margin ? margin[c] : 0))) return false;
  }
  return true;
}

/** Each channel must be what some number within the margin rounds to, or within `tolerance` of the correctly rounded one. */
function acceptance(format: Format, tolerance: number): (exact: Exact, actual: Float64Array) => boolean {
  const [low, high] = [new Float64Array(format.channels), new Float64Array(format.channels)];
  const shared = format.encoding === 'shared-exponent';
  const between = ({ value, rounding }: Exact, actual: Float64Array, exponent: number): boolean => {
    for (let c = 0; c < actual.length; c++) {
      const stored = actual[c];
      const least = shared
        ? roundToSharedExponent(low[c], exponent)
        : quantizeChannel(format, low, c, rounding?.[c]);
      const most = shared
        ? roundToSharedExponent(high[c], exponent)
        : quantizeChannel(format, high, c, rounding?.[c]);
      if (Number.isNaN(stored) ? Number.isNaN(least) : least <= stored && stored <= most) continue;
      const distance = Math.abs(stored - quantizeChannel(format, value, c, rounding?.[c]));
      if (!(distance <= tolerance * stepAt(format, value, c))) return false;
    }
    return true;
  };
  return (exact, actual) => {
    shift(exact, -1, low);
    shift(exact, 1, high);
    if (!shared) return between(exact, actual, 0);
    // Within the margin the shared exponent may change, and every channel's rounding with it.
    for (let exponent = sharedExponent(low); exponent <= sharedExponent(high); exponent++)
      if (between(exact, actual, exponent)) return true;
    return false;
  };
}

type Measure = (exact: Exact, actual: Float64Array, x: number, y: number, accepted: boolean) => number;

/** Gives a texel's largest error, and keeps the band's in `findings`. */
function measurer(findings: Findings, format: Format, terms: Terms): Measure {
  const { layer, tolerance = 0 } = terms;
  const floats = isFloat(format);
  const [lows, highs] = [lowest, highest].map((limit) =>
    Float64Array.from(format.bits, (_, c) => limit(format, c)),
  );
  return (exact, actual, x, y, accepted) => {
    let largest = 0;
    for (let c = 0; c < actual.length; c++) {
      const value = exact.value[c];
      if (actual[c] === value) continue;
      const step = floats ? stepAt(format, exact.value, c) : 1;
      const error = Math.abs(actual[c] - clamp(value, lows[c], highs[c])) / step;
      largest = Math.max(largest, error);
      // Half a step is always allowed, so most texels end here.
      if (accepted && !(error > findings.maxError || 2 * error > findings.share)) continue;

      const direction = exact.rounding?.[c] ?? 'nearest';
      const slack = Math.max((exact.margin?.[c] ?? 0) / step || 0, tolerance);
      const rounding = direction === 'nearest' ? 0.5 : 1;
      if (Number.isFinite(error) && error > findings.maxError) {
        findings.maxError = error;
        findings.tolerance = rounding + slack;
      }
      const inward = direction === (actual[c] > value ? 'down' : 'up');
      const allowed = inward ? slack : rounding + slack;
      const wrongKind =
        !accepted && Number.isNaN(error) && !Object.is(actual[c], quantizeChannel(format, exact.value, c));
      const share = wrongKind ? Infinity : error / allowed;
      if (!(share > findings.share) || (accepted && (findings.mismatches > 0 || !Number.isFinite(error))))
        continue;
      findings.share = share;
      findings.worst = {
        layer,
        x,
        y,
        channel: c,
        ...inUnits({ value, step, error, allowed, floats }, terms),
      };
    }
    return largest;
  };
}

/** With `marks`, only the texels that have one are judged. `skip` passes over texels that it finds right. */
export function judgeTexels(
  expected: Expectation,
  image: Rows,
  span: Span,
  terms: Terms,
  { marks, skip }: { marks?: Uint8Array; skip?: Skipper } = {},
): Findings {
  const { layer, tolerance = 0, stopEarly } = terms;
  const { top, bottom } = span;
  const { width } = image;
  const format = FORMATS[image.format];
  const load = texelLoader(image);
  const actual = new Float64Array(format.channels);
  const findings = openFindings(width, span, 0.5 + tolerance);
  const [accepts, measure] = [acceptance(format, tolerance), measurer(findings, format, terms)];
  findings.sampled = marks !== undefined;

  const codes = !isFloat(format);

  const examine = (exact: Exact, x: number, y: number): boolean => {
    exact.finishMargin?.();
    const correct = isCorrectlyRounded(format, exact, actual);
    const accepted = correct || accepts(exact, actual);
    if (!accepted)
      addMismatch(findings, { layer, x, y }, quantize(format, exact.value, exact.rounding), actual);
    const error = measure(exact, actual, x, y, accepted);
    if (!correct) paint(findings, terms, top, (y - top) * width + x, accepted, error);
    return accepted;
  };
  const judgeRow = (y: number): void => {
    for (let x = 0; x < width; x++) {
      if (skip) {
        const next = skip(x, y, findings);
        findings.texels += next - x;
        if ((x = next) === width) return;
      }
      const index = (y - top) * width + x;
      // A band that has failed needs no more suspects, which could be all of its texels.
      if (
        marks &&
        marks[index] !== SAMPLED &&
        (marks[index] === 0 || findings.mismatches >= LISTED_MISMATCHES)
      )
        continue;
      const exact = expected(x, y);
      load(x, y, actual, 0);
      findings.texels++;
      if (codes && isOrdinary(exact, actual, findings)) continue;
      if (!examine(exact, x, y) && stopEarly) return;
    }
  };
  for (let y = top; y < bottom; y++) {
    judgeRow(y);
    if (stopEarly && findings.mismatches > 0) break;
  }
  return findings;
}
