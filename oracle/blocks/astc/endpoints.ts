// The LDR colour endpoint modes: from a partition's values to its two RGBA endpoints.

import { clamp } from '../../rounding.ts';
import { signExtended } from '../bits.ts';

export type Endpoints = [first: number[], second: number[]];

/** Values come in pairs, one for each channel: grey; grey and alpha; RGB; or RGBA. Gives the two colours, unclamped. */
export function paired(values: number[]): Endpoints {
  const color = (end: number): number[] =>
    values.length <= 4
      ? [values[end], values[end], values[end], values[2 + end] ?? 255]
      : [values[end], values[2 + end], values[4 + end], values[6 + end] ?? 255];
  return [color(0), color(1)];
}

/** In each pair, the second value lends its top bit to the first, and keeps a signed offset from it. */
function withOffsets(values: number[]): number[] {
  return values.map((_, at) => {
    const [first, second] = [values[at & ~1], values[at | 1]];
    const base = (first >> 1) | (second & 128);
    return at % 2 === 0 ? base : base + signExtended(second >> 1, 6);
  });
}

/** Endpoints that are stored brighter first change places, and have red and green pulled halfway to blue. */
function withBlueContraction([first, second]: Endpoints): Endpoints {
  const sum = ([r, g, b]: number[]): number => r + g + b;
  const contracted = ([r, g, b, a]: number[]): number[] => [(r + b) >> 1, (g + b) >> 1, b, a];
  return sum(first) <= sum(second) ? [first, second] : [contracted(second), contracted(first)];
}

function clamped([first, second]: Endpoints): Endpoints {
  return [first.map((code) => clamp(code, 0, 255)), second.map((code) => clamp(code, 0, 255))];
}

export function valueCount(mode: number): number {
  return 2 * (mode >> 2) + 2;
}

/** The HDR modes give nothing. */
export function endpointsOf(mode: number, values: number[]): Endpoints | undefined {
  switch (mode) {
    case 0:
    case 4:
      return paired(values);
    case 1: {
      const base = (values[0] >> 2) | (values[1] & 192);
      return clamped(paired([base, base + (values[1] & 63)]));
    }
    case 5:
      return clamped(paired(withOffsets(values)));
    case 6:
    case 10: {
      const [r, g, b, scale, firstAlpha = 255, secondAlpha = 255] = values;
      return [
        [(r * scale) >> 8, (g * scale) >> 8, (b * scale) >> 8, firstAlpha],
        [r, g, b, secondAlpha],
      ];
    }
    case 8:
    case 12:
      return withBlueContraction(paired(values));
    case 9:
    case 13:
      return clamped(withBlueContraction(paired(withOffsets(values))));
    default:
      return undefined;
  }
}
