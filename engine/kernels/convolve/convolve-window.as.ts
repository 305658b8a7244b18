// A band of float32 values with the kernel's reach around it. The result at (x, y) takes the window from (x, y) on.

import { clamp } from '../shared/float-lanes.as';
import { Floats, mul, negated, splat } from '../shared/float-vector.as';
import { dest } from '../shared/memory.as';
import { ConvolveParams } from '../structs.as.generated';

export function windowWidth(options: ConvolveParams): u32 {
  return options.size.x + options.kernelSize.x - 1;
}

export function windowHeight(options: ConvolveParams): u32 {
  return options.size.y + options.kernelSize.y - 1;
}

/** In values. It is negative for zeros, as `rowStart` is. */
export function columnStart(options: ConvolveParams, x: u32): i32 {
  return x < windowWidth(options) ? options.starts[x] : -1;
}

export function rowStart(options: ConvolveParams, y: u32): i32 {
  return y < windowHeight(options) ? options.starts[windowWidth(options) + y] : -1;
}

export function destRow(options: ConvolveParams, y: u32): usize {
  return dest + 4 * (options.firstWord + y * options.size.x * options.channels);
}

/** The largest sum that is finite at its full size. */
export function sumLimit(options: ConvolveParams): Floats {
  return splat(f32.MAX_VALUE * options.inverseGain);
}

export function atFullSize(sum: Floats, limit: Floats, gain: Floats): Floats {
  return mul(clamp(sum, negated(limit), limit), gain);
}
