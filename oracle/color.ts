import { FORMATS, isFloat, isSigned } from '../core/formats.ts';
import { BRIGHTEST, OVER_RANGE, type ColorStep } from '../core/steps/color.ts';
import { emptyCounts, type Counts } from '../core/steps/counts.ts';
import type { Image } from '../core/texture.ts';
import { fromLight, toLight } from './color-curves.ts';
import { FLOAT_ERROR, FLUSH_ERROR, NEAR_TIE, type Expectation } from './expectation.ts';
import { clamp, highest, one, roundWhole } from './rounding.ts';
import { texelReader } from './texels.ts';

const RGB = [0, 1, 2];
/** A smaller weight is float64's own rounding. */
const NEGLIGIBLE = 1e-12;
/** Between 8-bit formats light may be counted in units of 2⁻²⁴, and be this far off. */
const FIXED_POINT_ERROR = 2 ** -22;

function determinant([[a, b, c], [d, e, f], [g, h, i]]: number[][]): number {
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);
}

/** `weights[i][j]`: how much of the output's primary i matches the input's primary j, by Cramer's rule. */
function weightsOf({ from, to }: ColorStep): number[][] {
  const weight = (i: number, j: number): number =>
    to.grey
      ? from.toXyz[1][j]
      : determinant(to.toXyz.map((row, axis) => row.with(i, from.toXyz[axis][j]))) / determinant(to.toXyz);
  return RGB.map((i) => RGB.map((j) => (Math.abs(weight(i, j)) < NEGLIGIBLE ? 0 : weight(i, j))));
}

function sum(terms: number[]): number {
  return terms[0] + terms[1] + terms[2];
}

interface Converted {
  /** RGBA as it was read, with codes as fractions. */
  given: number[];
  /** Linear light, then alpha. */
  light: number[];
  /** A bound on a kernel's error in each colour's light. */
  error: number[];
  overRange: boolean;
}

function converter(step: ColorStep, input: Image): (x: number, y: number) => Converted {
  const [from, to] = [FORMATS[input.format], FORMATS[step.format]];
  const read = texelReader(input);
  const weights = weightsOf(step);
  const [least, most] = [isSigned(to) ? -Infinity : 0, isFloat(to) ? Infinity : 1];
  const limit = isFloat(to) ? highest(to, 0) : 1;

  const finite = (value: number): number => {
    if (Number.isFinite(value) || !step.makeFinite) return value;
    return Number.isNaN(value) ? 0 : Math.sign(value) * 65504;
  };
  const decode = (value: number, c: number): number => {
    if (!isFloat(from)) return toLight(step.from.curves[c], value);
    if (!Number.isFinite(value)) return 0;
    if (!step.encodedFloats) return clamp(value, -BRIGHTEST, BRIGHTEST);
    return toLight(step.from.curves[c], roundWhole(clamp(value, 0, 1) * 65535, 'nearest') / 65535);
  };

  return (x, y) => {
    const stored = read(x, y).map((number, c) => number / one(from, c));
    const [red, green = red, blue = from.channels === 1 ? red : 0, opacity = 1] = stored;
    const given = [red, green, blue, opacity];
    const values = given.map(finite);
    const linear = RGB.map((c) => decode(values[c], c));
    const coverage = values[3] >= 2 ** -32 ? Math.min(values[3], 1) : 0;
    const divisor = step.unpremultiply && coverage > 0 ? coverage : 1;
    const factor = step.premultiply ? (step.unpremultiply ? divisor : coverage) : 1;

    const straight = weights.map((row) => sum(row.map((weight, c) => weight * linear[c])) / divisor);
    const background = step.background ?? [0, 0, 0];
    const light = RGB.map((c) =>
      Number.isFinite(values[c])
        ? clamp(straight[c], least, most) * factor + background[c] * (1 - coverage)
        : values[c],
    );
    light.push(step.background ? 1 : values[3]);

    // Twelve roundings at most lie between an input and the result, and any operand may be flushed.
    const error = weights.map((row, c) => {
      const terms = row.map(
        (weight, j) =>
          (12 * FLOAT_ERROR * Math.abs(weight) + NEGLIGIBLE) * Math.abs(linear[j]) +
          (Math.abs(weight) + 2) * FLUSH_ERROR,
      );
      return (sum(terms) * factor) / divisor + 6 * FLOAT_ERROR * background[c] + 4 * FLUSH_ERROR;
    });
    const readable = step.encodedFloats ? OVER_RANGE : BRIGHTEST;
    const overRange = RGB.some(
      (c) => Math.abs(straight[c]) > limit * OVER_RANGE || Math.abs(values[c]) > readable,
    );
    return { given, light, error, overRange };
  };
}

export function expectColor(step: ColorStep, [input]: Image[]): Expectation {
  const [from, to] = [FORMATS[input.format], FORMATS[step.format]];
  const convert = converter(step, input);
  const fixedPoint = from.bits[0] === 8 && to.bits[0] === 8 ? FIXED_POINT_ERROR : 0;

  return (x, y) => {
    const { light, error } = convert(x, y);
    const value: number[] = [];
    const margin: number[] = [];
    for (let c = 0; c < to.channels; c++) {
      if (c === 3) {
        value[c] = light[c] * one(to, c);
        margin[c] = isFloat(to) && !isFloat(from) && light[c] < 1 ? 3 * FLOAT_ERROR * light[c] : 0;
      } else if (isFloat(to) || !Number.isFinite(light[c])) {
        value[c] = light[c];
        margin[c] = error[c];
      } else {
        const code = (offset: number): number => fromLight(step.to.curves[c], light[c] + offset) * one(to, c);
        const reach = error[c] + fixedPoint;
        value[c] = code(0);
        margin[c] = Math.max(code(reach) - value[c], value[c] - code(-reach)) + NEAR_TIE;
      }
    }
    return { value, margin };
  };
}

/** Only floats are counted: clipping a picture to a smaller gamut is what was asked for. */
export function countColor(step: ColorStep, input: Image): Counts {
  const counts = emptyCounts();
  if (!isFloat(FORMATS[input.format])) return counts;
  const convert = converter(step, input);
  for (let y = 0; y < step.height; y++) {
    for (let x = 0; x < step.width; x++) {
      const { given, overRange } = convert(x, y);
      counts.nan += Number(given.some(Number.isNaN));
      counts.infinite += Number(given.some((value) => Math.abs(value) === Infinity));
      counts.clamped += Number(overRange && given.every(Number.isFinite));
    }
  }
  return counts;
}
