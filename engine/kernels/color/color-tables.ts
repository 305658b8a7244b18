// Kernels never evaluate a curve: `pow` differs between devices, and tables do not.

import { curveAt, type Curve } from '../../../core/color/curve.ts';
import type { Matrix } from '../../../core/color/matrix.ts';
import { floatBits, remembered } from '../shared/pass.ts';
import { FIRST_BUCKET } from '../structs.generated.ts';

/** Float32 bits of the curve at each code less `shift`. */
const samples = remembered((curve: Curve, bits: number, shift: number): Uint32Array => {
  const last = 2 ** bits - 1;
  const light = new Float32Array(last + 1);
  for (let code = 0; code <= last; code++) light[code] = curveAt(curve, Math.max(code - shift, 0) / last);
  return new Uint32Array(light.buffer);
});

export function lightOfCodes(curve: Curve, bits: number): Uint32Array {
  return samples(curve, bits, 0);
}

/** Light above entry n rounds to code n or higher. */
export function thresholds(curve: Curve, bits: number): Uint32Array {
  return samples(curve, bits, 0.5);
}

/** The 8-bit kernel counts light in units of 2⁻²⁴, so that a clipped sum is a float32 exactly. */
const FULL_SCALE = 2 ** 24;
/** Light is within 3 units of the exact value. Codes further apart than this are then never two off. */
const NARROWEST_CODE = 4;
/** A bucket is the values whose float32 bits share their upper half. FIRST_BUCKET holds 1 unit. */
const BUCKET = 0x1_0000;
const BUCKETS = floatBits(FULL_SCALE) / BUCKET - FIRST_BUCKET + 1;

/** What each code of each channel adds to the three sums, as `[channel][code][sum]` with four words a code. */
export const contributions = remembered((curves: Curve[], matrix: Matrix): Uint32Array | undefined => {
  if (matrix.flat().some((weight) => Math.abs(weight) > 32)) return undefined;
  const table = new Int32Array(3 * 256 * 4);
  for (let code = 0; code < 256; code++) {
    const units = curves.map((curve) => curveAt(curve, code / 255) * FULL_SCALE);
    for (const [sum, row] of matrix.entries()) {
      const terms = row.map((weight, channel) => weight * units[channel]);
      const [first, last] = [Math.round(terms[0]), Math.round(terms[2])];
      // The middle term takes up the rounding, so that a grey's three sums are equal.
      const whole = units.every((light) => light === units[0]) ? units[0] : terms[0] + terms[1] + terms[2];
      for (const [channel, term] of [first, Math.round(whole) - first - last, last].entries())
        table[4 * (256 * channel + code) + sum] = term;
    }
  }
  return new Uint32Array(table.buffer);
});

/**
 * A word a bucket, such that the upper half of `word + bits` is the code of the units with these float32 bits.
 * That takes at most one threshold a bucket, which all but the oddest curves have.
 */
export const codeBuckets = remembered((curve: Curve): Uint32Array | undefined => {
  const least = Array.from({ length: 255 }, (_, below) =>
    Math.floor(curveAt(curve, (below + 0.5) / 255) * FULL_SCALE + 1),
  );
  if (least.some((units, below) => units - (least[below - 1] ?? 0) < NARROWEST_CODE)) return undefined;
  const steps = [...least.map(floatBits), Infinity, Infinity];
  const table = new Uint32Array(BUCKETS);
  for (let bucket = 0, code = 0; bucket < BUCKETS; bucket++) {
    const start = (FIRST_BUCKET + bucket) * BUCKET;
    if (steps[code] <= start) code++;
    if (steps[code + 1] < start + BUCKET) return undefined;
    table[bucket] = code * BUCKET + Math.max(0, start + BUCKET - steps[code]) - start;
    if (steps[code] < start + BUCKET) code++;
  }
  return table;
});
