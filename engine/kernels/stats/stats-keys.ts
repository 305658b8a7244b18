// Kernels order values by key, a u32 that rises with the value: a code's units, or for a float, 2³¹ plus or
// minus its float32 magnitude. Comparing keys is exact on every device, denormals included.

import { isFloat, isInteger, isSigned, type Format } from '../../../core/formats.ts';
import type { Binning } from '../../../core/steps/stats.ts';
import { srgbLight } from '../shared/srgb-tables.ts';

const FLOAT_ZERO = 2 ** 31;
const LARGEST_MAGNITUDE = 0x7f7fffff;

const bits = new Uint32Array(1);
const float = new Float32Array(bits.buffer);

/** The code that means 1. */
export function scaleOf(format: Format, channel: number): number {
  return isFloat(format) || isInteger(format)
    ? 1
    : 2 ** (format.bits[channel] - Number(isSigned(format))) - 1;
}

/** What a code or a float means. */
export function meaningOf(format: Format, decodeSrgb: boolean, channel: number): (stored: number) => number {
  const scale = scaleOf(format, channel);
  if (!decodeSrgb || channel === 3) return (stored) => stored / scale;
  return (stored) => srgbLight(stored / scale);
}

function storedAt(format: Format, channel: number, key: number): number {
  if (!isFloat(format)) return key - (isSigned(format) ? 2 ** (format.bits[channel] - 1) : 0);
  bits[0] = Math.abs(key - FLOAT_ZERO);
  return key < FLOAT_ZERO ? -float[0] : float[0];
}

/** The least key whose stored number passes a rising test, if one does. */
function firstKey(format: Format, channel: number, passes: (stored: number) => boolean): number | undefined {
  const [first, last] = isFloat(format)
    ? [FLOAT_ZERO - LARGEST_MAGNITUDE, FLOAT_ZERO + LARGEST_MAGNITUDE]
    : [0, 2 ** format.bits[channel] - 1];
  let [low, high] = [first, last + 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(storedAt(format, channel, middle))) high = middle;
    else low = middle + 1;
  }
  return low > last ? undefined : low;
}

export interface Thresholds {
  /** For each channel, the first key that reaches the cutoff, and then the first past each edge. */
  table: Uint32Array;
  /** For each of four channels, how many edges any key gets past. */
  reachable: number[];
}

export function thresholdsOf({ edges, cutoff }: Binning, format: Format, decodeSrgb: boolean): Thresholds {
  const stride = edges.length + 1;
  const table = new Uint32Array(4 * stride);
  const reachable = [0, 0, 0, 0];
  for (let channel = 0; channel < format.channels; channel++) {
    const meaning = meaningOf(format, decodeSrgb, channel);
    const keys = edges
      .map((edge, index) =>
        firstKey(format, channel, (stored) =>
          index === edges.length - 1 ? meaning(stored) > edge : meaning(stored) >= edge,
        ),
      )
      .filter((key) => key !== undefined);
    reachable[channel] = keys.length;
    const covering = firstKey(format, channel, (stored) => meaning(stored) >= cutoff)!;
    table.set([covering, ...keys], channel * stride);
  }
  return { table, reachable };
}
