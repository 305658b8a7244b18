import { FORMATS, isFloat, isInteger, isSigned, type Format } from '../core/formats.ts';
import type { ConvertStep } from '../core/steps/convert.ts';
import {
  blankAnswer,
  emptyTally,
  FLOAT_ERROR,
  FLUSH_ERROR,
  NEAR_TIE,
  type Expectation,
  type Tally,
} from './expectation.ts';
import { highest, lowest, one, quantizeChannel } from './rounding.ts';
import { linearToSrgb, srgbToLinear } from './srgb.ts';
import { texelLoader, type Rows } from './texels.ts';

function withoutNonFinite(value: number, step: ConvertStep, channel: number): number {
  if (Number.isFinite(value)) return value;
  if (step.makeFinite) return Number.isNaN(value) ? 0 : Math.sign(value) * 65504;
  if (!Number.isNaN(value) || step.rounding[channel] === 'nearest') return value;
  return step.rounding[channel] === 'up' ? Infinity : -Infinity;
}

function applyAlpha(value: number, alpha: number, operation: ConvertStep['alpha']): number {
  const coverage = alpha >= 2 ** -32 ? Math.min(alpha, 1) : 0;
  if (operation === 'keep' || !Number.isFinite(value)) return value;
  if (operation === 'premultiply') return value * coverage;
  // Colour without coverage is emitted light, which has no straight form: it stays as it is.
  return coverage === 0 ? value : value / coverage;
}

/** Fills `picked` with a texel's four channels as they were read, and `value` with the target's numbers before rounding. */
type Converter = (x: number, y: number, picked: Float64Array, value: Float64Array) => void;

function converter(step: ConvertStep, input: Rows): Converter {
  const from = FORMATS[input.format];
  const to = FORMATS[step.format];
  const keepsCodes = !isFloat(from) && !isFloat(to) && (isInteger(from) || isInteger(to));
  const decodes = step.decodeSrgb && !keepsCodes;
  const encodes = to.encoding === 'srgb';
  const load = texelLoader(input, decodes);
  const ones = to.bits.map((_, c) => one(to, c));

  // Each channel is picked from these: the input's four, then a constant for each of the output's.
  const stored = new Float64Array(8);
  const picks = step.channels.map((source, c) => (typeof source === 'number' ? source : 4 + c));
  for (const [c, source] of step.channels.entries())
    if (source === 'one') stored[4 + c] = keepsCodes && c < to.channels ? ones[c] : 1;
  // A value is held as a fraction, so that code × target scale ÷ source scale is rounded only once.
  const scales = picks.map((pick) => (pick > 3 || (decodes && pick < 3) ? 1 : one(from, pick)));

  return (x, y, picked, value) => {
    load(x, y, stored, 0);
    for (let c = 0; c < 4; c++) picked[c] = stored[picks[c]];
    const alpha = withoutNonFinite(picked[3], step, 3) / scales[3];
    for (let c = 0; c < ones.length; c++) {
      let given = withoutNonFinite(picked[c], step, c);
      if (c < 3) given = applyAlpha(given, alpha, step.alpha);
      if (keepsCodes) value[c] = picked[c];
      else if (encodes && c < 3) value[c] = 255 * linearToSrgb(given / scales[c]);
      else value[c] = (given * ones[c]) / scales[c];
    }
  };
}

/** Whether a kernel must give the correctly rounded result. */
function isExact({ format, decodeSrgb, alpha }: ConvertStep, input: Rows): boolean {
  const encodesCodes = FORMATS[format].encoding === 'srgb' && !isFloat(FORMATS[input.format]);
  return !decodeSrgb && alpha === 'keep' && !encodesCodes;
}

export function expectConvert(step: ConvertStep, [input]: Rows[]): Expectation {
  const to = FORMATS[step.format];
  const convert = converter(step, input);
  const picked = new Float64Array(4);
  const answer = { ...blankAnswer(to.channels), rounding: step.rounding };
  const { value, margin } = answer;
  const exact = isExact(step, input);
  // Colour and alpha each become a float32, then meet in one operation, whose operand may be flushed.
  const flushed = step.alpha === 'unpremultiply' ? FLUSH_ERROR * 2 ** 32 : 2 * FLUSH_ERROR;
  return (x, y) => {
    convert(x, y, picked, value);
    if (exact) return answer;
    for (let c = 0; c < value.length; c++)
      margin[c] = isFloat(to) ? 3 * FLOAT_ERROR * Math.abs(value[c]) + flushed : NEAR_TIE;
    return answer;
  };
}

/** Values from 0 to 1 fit every format, so converting them counts nothing. */
export function countsNothing({ inputs: [input], format, alpha, measure }: ConvertStep): boolean {
  const from = FORMATS[input.format];
  const unit = !isFloat(from) && !isInteger(from) && !isSigned(from);
  return unit && !isInteger(FORMATS[format]) && alpha !== 'unpremultiply' && !measure;
}

/** The largest change that rounding makes to a colour channel, relative to the largest of them. */
function relativeError(step: ConvertStep, to: Format, value: Float64Array): number {
  let [largest, change] = [0, 0];
  for (let c = 0; c < Math.min(3, to.channels); c++) {
    const stored = quantizeChannel(to, value, c, step.rounding[c]);
    const before = to.encoding === 'srgb' ? srgbToLinear(value[c] / 255) : value[c] / one(to, c);
    const after = to.encoding === 'srgb' ? srgbToLinear(stored / 255) : stored / one(to, c);
    largest = Math.max(largest, Math.abs(before));
    change = Math.max(change, Math.abs(after - before));
  }
  return largest >= 2 ** -100 ? change / largest : 0;
}

export function countConvert(step: ConvertStep, input: Rows, top = 0, bottom = input.height): Tally {
  const to = FORMATS[step.format];
  const convert = converter(step, input);
  const [picked, value] = [new Float64Array(4), new Float64Array(to.channels)];
  const [lows, highs] = [lowest, highest].map((limit) => to.bits.map((_, c) => limit(to, c)));
  // A product with alpha is rounded to float32, which may take it to the other side of a limit.
  const doubt = step.alpha === 'keep' ? 0 : 4 * FLOAT_ERROR;
  const { counts, margins } = emptyTally();
  for (let y = top; y < bottom; y++) {
    for (let x = 0; x < step.width; x++) {
      convert(x, y, picked, value);
      let [nan, infinite, clamped, doubtful] = [false, false, false, false];
      for (let c = 0; c < value.length; c++) {
        nan ||= Number.isNaN(picked[c]);
        infinite ||= Math.abs(picked[c]) === Infinity;
        if (!Number.isFinite(picked[c])) continue;
        const beyond = Math.max(lows[c] - value[c], value[c] - highs[c]);
        clamped ||= beyond > 0;
        doubtful ||=
          doubt > 0 && c < 3 && value[c] !== 0 && Math.abs(beyond) < doubt * Math.abs(value[c]) + FLUSH_ERROR;
      }
      counts.nan += Number(nan);
      counts.infinite += Number(infinite);
      counts.clamped += Number(clamped);
      margins.clamped += Number(doubtful);
      if (step.measure && !nan && !infinite && !clamped)
        counts.maxRelativeError = Math.max(counts.maxRelativeError, relativeError(step, to, value));
    }
  }
  // A near-tie may round the other way, which turns an error of 15/32 of a code into one of 17/32.
  const nearTies = isExact(step, input) || isFloat(to) ? 0 : 1 / 4;
  if (step.measure)
    margins.maxRelativeError = 8 * FLOAT_ERROR + (nearTies + 8 * FLOAT_ERROR) * counts.maxRelativeError;
  return { counts, margins };
}
