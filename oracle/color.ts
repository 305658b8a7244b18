import { FORMATS, isFloat, isSigned, type Format } from '../core/formats.ts';
import { BRIGHTEST, OVER_RANGE, type ColorStep } from '../core/steps/color.ts';
import { inverseOf, toLight } from './color-curves.ts';
import {
  blankAnswer,
  emptyTally,
  FLOAT_ERROR,
  FLUSH_ERROR,
  NEAR_TIE,
  type Expectation,
  type Tally,
} from './expectation.ts';
import { clamp, highest, one, roundWhole } from './rounding.ts';
import { texelLoader, type Rows } from './texels.ts';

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

interface Converted {
  /** RGBA as it was read, with codes as fractions. */
  given: Float64Array;
  /** Linear light, then alpha. */
  light: Float64Array;
  /** A bound on a kernel's error in each colour's light. */
  error: Float64Array;
  overRange: boolean;
  /** It lies so near the edge of the range that a kernel may see it on the other side. */
  nearEdge: boolean;
}

/** The light of a channel's value. Codes have few values, so each is worked out once. */
function decoder(step: ColorStep, from: Format, channel: number): (value: number) => number {
  const curve = step.from.curves[channel];
  const top = isFloat(from) ? 65535 : one(from, 0);
  const table = new Float64Array(top + 1).fill(NaN);
  return (value) => {
    if (!Number.isFinite(value)) return 0;
    if (isFloat(from) && !step.encodedFloats) return clamp(value, -BRIGHTEST, BRIGHTEST);
    const code = roundWhole(clamp(value, 0, 1) * top, 'nearest');
    if (Number.isNaN(table[code])) table[code] = toLight(curve, code / top);
    return table[code];
  };
}

function converter(step: ColorStep, input: Rows): (x: number, y: number) => Converted {
  const [from, to] = [FORMATS[input.format], FORMATS[step.format]];
  const load = texelLoader(input);
  const ones = from.bits.map((_, c) => one(from, c));
  const weights = weightsOf(step);
  const decoders = RGB.map((c) => decoder(step, from, c));
  const [least, most] = [isSigned(to) ? -Infinity : 0, isFloat(to) ? Infinity : 1];
  const limit = (isFloat(to) ? highest(to, 0) : 1) * OVER_RANGE;
  const readable = step.encodedFloats ? OVER_RANGE : BRIGHTEST;
  const background = step.background ?? [0, 0, 0];
  const [given, values, linear, light, error] = [4, 4, 3, 4, 3].map((length) => new Float64Array(length));
  const converted = { given, light, error, overRange: false, nearEdge: false };

  const finite = (value: number): number => {
    if (Number.isFinite(value) || !step.makeFinite) return value;
    return Number.isNaN(value) ? 0 : Math.sign(value) * 65504;
  };

  return (x, y) => {
    load(x, y, given, 0);
    for (let c = 0; c < from.channels; c++) given[c] /= ones[c];
    if (from.channels === 1) given[1] = given[2] = given[0];
    if (from.channels < 4) given[3] = 1;
    for (let c = 0; c < 4; c++) values[c] = finite(given[c]);
    for (let c = 0; c < 3; c++) linear[c] = decoders[c](values[c]);
    const coverage = values[3] >= 2 ** -32 ? Math.min(values[3], 1) : 0;
    const divisor = step.unpremultiply && coverage > 0 ? coverage : 1;
    const factor = step.premultiply ? (step.unpremultiply ? divisor : coverage) : 1;

    converted.overRange = converted.nearEdge = false;
    for (let c = 0; c < 3; c++) {
      let sum = 0;
      let doubt = 0;
      for (let j = 0; j < 3; j++) {
        const weight = weights[c][j];
        sum += weight * linear[j];
        // Twelve roundings at most lie between an input and the result, and any operand may be flushed.
        doubt +=
          (12 * FLOAT_ERROR * Math.abs(weight) + NEGLIGIBLE) * Math.abs(linear[j]) +
          (Math.abs(weight) + 2) * FLUSH_ERROR;
      }
      const straight = sum / divisor;
      light[c] = Number.isFinite(values[c])
        ? clamp(straight, least, most) * factor + background[c] * (1 - coverage)
        : values[c];
      error[c] = (doubt * factor) / divisor + 6 * FLOAT_ERROR * background[c] + 4 * FLUSH_ERROR;
      converted.overRange ||= Math.abs(straight) > limit || Math.abs(values[c]) > readable;
      converted.nearEdge ||= Math.abs(Math.abs(straight) - limit) <= doubt / divisor;
    }
    light[3] = step.background ? 1 : values[3];
    return converted;
  };
}

export function expectColor(step: ColorStep, [input]: Rows[]): Expectation {
  const [from, to] = [FORMATS[input.format], FORMATS[step.format]];
  const convert = converter(step, input);
  const fixedPoint = from.bits[0] === 8 && to.bits[0] === 8 ? FIXED_POINT_ERROR : 0;
  const ones = to.bits.map((_, c) => one(to, c));
  const encoders = RGB.map((c) => inverseOf(step.to.curves[c]));
  const { value, margin } = blankAnswer(to.channels);
  let converted: Converted;

  // A code may be that of any light within the error.
  const finishMargin = (): void => {
    const { light, error } = converted;
    for (let c = 0; c < Math.min(to.channels, 3); c++) {
      if (isFloat(to) || !Number.isFinite(light[c])) continue;
      const reach = error[c] + fixedPoint;
      const above = encoders[c](light[c] + reach) * ones[c] - value[c];
      const below = value[c] - encoders[c](light[c] - reach) * ones[c];
      margin[c] = Math.max(above, below) + NEAR_TIE;
    }
  };
  const answer = { value, margin, finishMargin };
  const floats = isFloat(to);

  return (x, y) => {
    const { light, error } = (converted = convert(x, y));
    for (let c = 0; c < ones.length; c++) {
      if (c === 3) {
        value[c] = light[c] * ones[c];
        margin[c] = floats && !isFloat(from) && light[c] < 1 ? 3 * FLOAT_ERROR * light[c] : 0;
      } else if (floats || !Number.isFinite(light[c])) {
        value[c] = light[c];
        margin[c] = error[c];
      } else {
        value[c] = encoders[c](light[c]) * ones[c];
        margin[c] = NEAR_TIE;
      }
    }
    return answer;
  };
}

/** Only floats are counted: clipping a picture to a smaller gamut is what was asked for. */
export function countColor(step: ColorStep, input: Rows, top = 0, bottom = input.height): Tally {
  const { counts, margins } = emptyTally();
  if (!isFloat(FORMATS[input.format])) return { counts, margins };
  const convert = converter(step, input);
  for (let y = top; y < bottom; y++) {
    for (let x = 0; x < step.width; x++) {
      const { given, overRange, nearEdge } = convert(x, y);
      const nan = given.some(Number.isNaN);
      const infinite = given.includes(Infinity) || given.includes(-Infinity);
      counts.nan += Number(nan);
      counts.infinite += Number(infinite);
      counts.clamped += Number(overRange && !nan && !infinite);
      margins.clamped += Number(nearEdge);
    }
  }
  return { counts, margins };
}
