import { FORMATS, isFloat, isInteger } from '../core/formats.ts';
import type { ConvertStep } from '../core/steps/convert.ts';
import { emptyCounts, type Counts } from '../core/steps/counts.ts';
import type { Image } from '../core/texture.ts';
import { FLOAT_ERROR, FLUSH_ERROR, NEAR_TIE, type Expectation } from './expectation.ts';
import { clamp, highest, lowest, one, quantize } from './rounding.ts';
import { linearToSrgb, srgbToLinear } from './srgb.ts';
import { texelReader } from './texels.ts';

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

/** A texel's four channels as they were read, and as the target's numbers before rounding. */
function converter(step: ConvertStep, input: Image): (x: number, y: number) => [number[], number[]] {
  const from = FORMATS[input.format];
  const to = FORMATS[step.format];
  const read = texelReader(input);
  const keepsCodes = !isFloat(from) && !isFloat(to) && (isInteger(from) || isInteger(to));

  return (x, y) => {
    const stored = read(x, y);
    // A value is held as a fraction, so that code × target scale ÷ source scale is rounded only once.
    const scales: number[] = [];
    const picked = step.channels.map((source, channel) => {
      scales[channel] = 1;
      if (source === 'zero') return 0;
      if (source === 'one') return keepsCodes && channel < to.channels ? one(to, channel) : 1;
      if (keepsCodes) return stored[source];
      if (step.decodeSrgb && source < 3) return srgbToLinear(stored[source] / one(from, source));
      scales[channel] = one(from, source);
      return stored[source];
    });
    if (keepsCodes) return [picked, picked.slice(0, to.channels)];

    const values = picked.map((value, channel) => withoutNonFinite(value, step, channel));
    const result = values.slice(0, to.channels).map((given, channel) => {
      const value = channel < 3 ? applyAlpha(given, values[3] / scales[3], step.alpha) : given;
      if (to.encoding === 'srgb' && channel < 3) return 255 * linearToSrgb(value / scales[channel]);
      return (value * one(to, channel)) / scales[channel];
    });
    return [picked, result];
  };
}

export function expectConvert(step: ConvertStep, [input]: Image[]): Expectation {
  const to = FORMATS[step.format];
  const convert = converter(step, input);
  const encodesCodes = to.encoding === 'srgb' && !isFloat(FORMATS[input.format]);
  const exact = !step.decodeSrgb && step.alpha === 'keep' && !encodesCodes;
  return (x, y) => {
    const [, value] = convert(x, y);
    if (exact) return { value, rounding: step.rounding };
    // Colour and alpha each become a float32, then meet in one operation, whose operand may be flushed.
    const flushed = step.alpha === 'unpremultiply' ? FLUSH_ERROR * 2 ** 32 : 2 * FLUSH_ERROR;
    const margin = value.map((channel) =>
      isFloat(to) ? 3 * FLOAT_ERROR * Math.abs(channel) + flushed : NEAR_TIE,
    );
    return { value, margin, rounding: step.rounding };
  };
}

export function countConvert(step: ConvertStep, input: Image): Counts {
  const to = FORMATS[step.format];
  const convert = converter(step, input);
  const counts = emptyCounts();
  for (let y = 0; y < step.height; y++) {
    for (let x = 0; x < step.width; x++) {
      const [picked, value] = convert(x, y);
      const given = picked.slice(0, to.channels);
      const nan = given.some(Number.isNaN);
      const infinite = given.some((channel) => Math.abs(channel) === Infinity);
      const clamped = value.some(
        (channel, c) =>
          Number.isFinite(given[c]) && channel !== clamp(channel, lowest(to, c), highest(to, c)),
      );
      counts.nan += Number(nan);
      counts.infinite += Number(infinite);
      counts.clamped += Number(clamped);
      if (!step.measure || nan || infinite || clamped) continue;

      const stored = quantize(to, value, step.rounding);
      const meaning = (numbers: number[], c: number): number =>
        to.encoding === 'srgb' && c < 3 ? srgbToLinear(numbers[c] / 255) : numbers[c] / one(to, c);
      const color = [0, 1, 2].slice(0, to.channels);
      const largest = Math.max(...color.map((c) => Math.abs(meaning(value, c))));
      const change = Math.max(...color.map((c) => Math.abs(meaning(stored, c) - meaning(value, c))));
      if (largest >= 2 ** -100) counts.maxRelativeError = Math.max(counts.maxRelativeError, change / largest);
    }
  }
  return counts;
}
