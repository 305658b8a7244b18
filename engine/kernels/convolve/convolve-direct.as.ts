// Sums of products, in strips of columns. A strip of the window is first copied to scratch memory, which resolves the
// wrap, and keeps rows that lie a power of two apart from evicting each other. Lanes are neighbouring values of a row.

import { addTo, mulAdd } from '../shared/float-lanes.as';
import { Floats, loadFloats, loadSplat, splat, storeFloats, VECTOR_BYTES } from '../shared/float-vector.as';
import { params, scratch, source, TABLE } from '../shared/memory.as';
import { ConvolveParams, STRIP_VALUES } from '../structs.as.generated';
import { isNonFinite } from './convolve-non-finite.as';
import { atFullSize, columnStart, destRow, rowStart, sumLimit, windowHeight } from './convolve-window.as';

/** One weight serves this many vectors, whose sums stay in registers. A strip is a whole number of runs. */
const RUN_BYTES: u32 = 8 * VECTOR_BYTES;
const SUMS = memory.data(4 * STRIP_VALUES, 16);

// Scratch memory holds the weights at the size of the sums, and then the strip.
function stripStart(options: ConvolveParams): usize {
  return scratch + ((4 * options.kernelSize.x * options.kernelSize.y + 63) & ~63);
}

function stripPitch(options: ConvolveParams): u32 {
  return 4 * (STRIP_VALUES + (options.kernelSize.x - 1) * options.channels);
}

/** Copies `count` columns of one row of the window, in runs of those that are neighbours in the source too. */
function copyRow(options: ConvolveParams, left: u32, count: u32, y: u32, into: usize): void {
  const channels = options.channels;
  const row = rowStart(options, y);
  for (let x: u32 = 0, end: u32 = 0; x < count; x = end) {
    const column = columnStart(options, left + x);
    // Every wrap leaves the image's own columns in order.
    const own = left + x - (options.kernelSize.x >> 1);
    end = own < options.size.x ? min(count, x + options.size.x - own) : x + 1;
    const bytes = 4 * channels * (end - x);
    if ((row | column) < 0) memory.fill(into + 4 * channels * x, 0, bytes);
    else memory.copy(into + 4 * channels * x, source + 4 * (row + column), bytes);
  }
}

/** NaN and Inf count as zero here. convolve-non-finite.as.ts puts them back. */
function zeroNonFinite(start: usize, bytes: u32): void {
  for (let at = start; at < start + bytes; at += 4) {
    if (isNonFinite(load<u32>(at))) store<u32>(at, 0);
  }
}

function product(weight: Floats, values: usize, index: u32, sum: Floats): Floats {
  return mulAdd(weight, loadFloats(values + index * VECTOR_BYTES), sum);
}

/** Adds the products of one line of the kernel to a run of sums. A line is summed on its own, as the error bound needs. */
function addLine(sums: usize, values: usize, step: u32, weights: usize, weightStep: u32, count: u32): void {
  let a = splat(0);
  let b = a;
  let c = a;
  let d = a;
  let e = a;
  let f = a;
  let g = a;
  let h = a;
  for (; count > 0; count--, values += step, weights += weightStep) {
    const weight = loadSplat(weights);
    a = inline.always(product(weight, values, 0, a));
    b = inline.always(product(weight, values, 1, b));
    c = inline.always(product(weight, values, 2, c));
    d = inline.always(product(weight, values, 3, d));
    e = inline.always(product(weight, values, 4, e));
    f = inline.always(product(weight, values, 5, f));
    g = inline.always(product(weight, values, 6, g));
    h = inline.always(product(weight, values, 7, h));
  }
  addTo(sums, a);
  addTo(sums + VECTOR_BYTES, b);
  addTo(sums + 2 * VECTOR_BYTES, c);
  addTo(sums + 3 * VECTOR_BYTES, d);
  addTo(sums + 4 * VECTOR_BYTES, e);
  addTo(sums + 5 * VECTOR_BYTES, f);
  addTo(sums + 6 * VECTOR_BYTES, g);
  addTo(sums + 7 * VECTOR_BYTES, h);
}

/** Makes the first `bytes` of SUMS. The kernel's lines run along its longer side. */
function sumRow(options: ConvolveParams, y: u32, bytes: u32): void {
  const width = options.kernelSize.x;
  const height = options.kernelSize.y;
  const pitch = stripPitch(options);
  const texel = 4 * options.channels;
  const values = stripStart(options) + y * pitch;
  memory.fill(SUMS, 0, 4 * STRIP_VALUES);
  for (let line: u32 = 0; line < min(width, height); line++) {
    for (let at: u32 = 0; at < bytes; at += RUN_BYTES) {
      if (width > height)
        addLine(SUMS + at, values + line * pitch + at, texel, scratch + 4 * line, 4 * height, width);
      else addLine(SUMS + at, values + line * texel + at, pitch, scratch + 4 * line * height, 4, height);
    }
  }
  const limit = sumLimit(options);
  const gain = splat(options.gain);
  for (let at = SUMS; at < SUMS + bytes; at += VECTOR_BYTES)
    storeFloats(at, inline.always(atFullSize(loadFloats(at), limit, gain)));
}

export function convolveDirect(): void {
  const options = changetype<ConvolveParams>(params);
  const texel = 4 * options.channels;
  const stripWidth = STRIP_VALUES / options.channels;
  for (let at: u32 = 0; at < 4 * options.kernelSize.x * options.kernelSize.y; at += 4)
    store<f32>(scratch + at, load<f32>(at, TABLE) * options.inverseGain);

  for (let left: u32 = 0; left < options.size.x; left += stripWidth) {
    const width = min(stripWidth, options.size.x - left);
    const read = width + options.kernelSize.x - 1;
    for (let y: u32 = 0; y < windowHeight(options); y++) {
      const row = stripStart(options) + y * stripPitch(options);
      copyRow(options, left, read, y, row);
      if (!options.finite) zeroNonFinite(row, read * texel);
    }
    for (let y: u32 = 0; y < options.size.y; y++) {
      sumRow(options, y, width * texel);
      memory.copy(destRow(options, y) + left * texel, SUMS, width * texel);
    }
  }
}
