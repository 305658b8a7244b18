// The twin of the three passes over a plane, which takes a plane through all of them while it is in a cache.
// Each lane has a plane of its own: two chunks of one channel, as its real and imaginary parts.
// Scratch memory holds one row, the kernel's spectrum, and then the planes, column by column.

import {
  LANES,
  loadFloats,
  loadSplat,
  mul,
  splat,
  storeFloats,
  VECTOR_BYTES,
} from '../shared/float-vector.as';
import { params, scratch, source, TABLE } from '../shared/memory.as';
import { ConvolveParams, FFT_COLUMN_PADDING, FFT_TWIDDLES } from '../structs.as.generated';
import { atFullSize, destRow, rowStart, sumLimit, windowWidth } from './convolve-window.as';
import { forward, imaginary, inverse, POINT_BYTES, real, storePoint, storeProduct } from './fft.as';

const WEIGHTS: usize = TABLE + 8 * FFT_TWIDDLES;

/** Of column x, in its lane. A line of the spectrum holds as many columns as there are lanes. */
function spectrumColumn(options: ConvolveParams, x: u32): usize {
  const size = options.fft.size;
  return scratch + (size.x + (x / LANES) * size.y) * POINT_BYTES + 4 * (x % LANES);
}

/** Columns lie a little more than a power of two apart, so that the points of a row do not evict each other. */
function columnPitch(options: ConvolveParams): u32 {
  return (options.fft.size.y + FFT_COLUMN_PADDING) * POINT_BYTES;
}

function planeStart(options: ConvolveParams): usize {
  return spectrumColumn(options, options.fft.size.x);
}

function transformKernelRow(options: ConvolveParams, y: u32): void {
  const width = options.kernelSize.x;
  memory.fill(scratch, 0, options.fft.size.x * POINT_BYTES);
  for (let x: u32 = 0; x < width; x++)
    store<f32>(scratch + x * POINT_BYTES, load<f32>(WEIGHTS + 4 * (y * width + x)) * options.inverseGain);
  forward(scratch, options.fft.size.x);
  for (let x: u32 = 0; x < options.fft.size.x; x++) {
    const point = spectrumColumn(options, x) + y * POINT_BYTES;
    store<f32>(point, load<f32>(scratch + x * POINT_BYTES));
    store<f32>(point, load<f32>(scratch + x * POINT_BYTES, VECTOR_BYTES), VECTOR_BYTES);
  }
}

function transformKernel(options: ConvolveParams): void {
  const size = options.fft.size;
  memory.fill(spectrumColumn(options, 0), 0, 8 * size.x * size.y);
  for (let y: u32 = 0; y < options.kernelSize.y; y++) transformKernelRow(options, y);
  for (let x: u32 = 0; x < size.x; x += LANES) forward(spectrumColumn(options, x), size.y);
}

function chunkLeft(options: ConvolveParams, chunk: u32): u32 {
  return (chunk % options.fft.chunksAcross) * (options.fft.size.x - options.kernelSize.x + 1);
}

function chunkTop(options: ConvolveParams, chunk: u32): u32 {
  return (chunk / options.fft.chunksAcross) * (options.fft.size.y - options.kernelSize.y + 1);
}

/** The lanes that are the channels of one texel, and so move together. */
function lanesTogether(options: ConvolveParams): u32 {
  return options.channels === LANES ? LANES : 1;
}

/** Row y of a chunk into the real or the imaginary parts of the row, from `into` on. */
function gatherRow(options: ConvolveParams, chunk: u32, channel: u32, y: u32, into: usize): void {
  const left = chunkLeft(options, chunk);
  const row = rowStart(options, chunkTop(options, chunk) + y);
  const values = source + 4 * (row + channel);
  const together = lanesTogether(options) === LANES;
  // The transforms' scale comes first, so that no spectrum overflows.
  const scale: f32 = 1 / <f32>(options.fft.size.x * options.fft.size.y);
  const read: u32 = row < 0 ? 0 : windowWidth(options) - left;
  for (let x: u32 = 0, end = options.fft.size.x; x < end; x++, into += POINT_BYTES) {
    const column = x < read ? options.starts[left + x] : -1;
    if (together)
      storeFloats(into, column < 0 ? splat(0) : mul(loadFloats(values + 4 * column), splat(scale)));
    else store<f32>(into, column < 0 ? 0 : load<f32>(values + 4 * column) * scale);
  }
}

/** The points of the row that the circular convolution did not wrap into, to row y of a chunk's results. */
function scatterRow(options: ConvolveParams, chunk: u32, channel: u32, y: u32, from: usize): void {
  const left = chunkLeft(options, chunk);
  const row = chunkTop(options, chunk) + y;
  if (row >= options.size.y) return;
  const overlap = options.kernelSize.x - 1;
  const texel = 4 * options.channels;
  const together = lanesTogether(options) === LANES;
  let out = destRow(options, row) + left * texel + 4 * channel;
  from += overlap * POINT_BYTES;
  for (let count = min(options.fft.size.x - overlap, options.size.x - left); count > 0; count--) {
    if (together) storeFloats(out, loadFloats(from));
    else store<f32>(out, load<f32>(from));
    from += POINT_BYTES;
    out += texel;
  }
}

type RowMove = (options: ConvolveParams, chunk: u32, channel: u32, y: u32, parts: usize) => void;

function forEachChunk(options: ConvolveParams, firstPlane: u32, y: u32, move: RowMove): void {
  for (let lane: u32 = 0; lane < LANES; lane += lanesTogether(options)) {
    const chunk = 2 * ((firstPlane + lane) / options.channels);
    const channel = (firstPlane + lane) % options.channels;
    move(options, chunk, channel, y, scratch + 4 * lane);
    move(options, chunk + 1, channel, y, scratch + 4 * lane + VECTOR_BYTES);
  }
}

function copyPoints(from: usize, fromStep: u32, to: usize, toStep: u32, count: u32): void {
  for (; count > 0; count--, from += fromStep, to += toStep)
    inline.always(storePoint(to, real(from), imaginary(from)));
}

function transformRow(options: ConvolveParams, firstPlane: u32, y: u32): void {
  forEachChunk(options, firstPlane, y, gatherRow);
  forward(scratch, options.fft.size.x);
  copyPoints(
    scratch,
    POINT_BYTES,
    planeStart(options) + y * POINT_BYTES,
    columnPitch(options),
    options.fft.size.x,
  );
}

function convolveColumn(options: ConvolveParams, x: u32): void {
  const length = options.fft.size.y;
  const column = planeStart(options) + x * columnPitch(options);
  const spectrum = spectrumColumn(options, x);
  forward(column, length);
  for (let at: u32 = 0; at < length * POINT_BYTES; at += POINT_BYTES) {
    const u = loadSplat(spectrum + at);
    const v = loadSplat(spectrum + at + VECTOR_BYTES);
    inline.always(storeProduct(column + at, real(column + at), imaginary(column + at), u, v));
  }
  inverse(column, length);
}

function cropRow(options: ConvolveParams, firstPlane: u32, y: u32): void {
  const length = options.fft.size.x;
  copyPoints(planeStart(options) + y * POINT_BYTES, columnPitch(options), scratch, POINT_BYTES, length);
  inverse(scratch, length);
  const limit = sumLimit(options);
  const gain = splat(options.gain);
  for (let at = scratch, end = scratch + length * POINT_BYTES; at < end; at += VECTOR_BYTES)
    storeFloats(at, inline.always(atFullSize(loadFloats(at), limit, gain)));
  forEachChunk(options, firstPlane, y + 1 - options.kernelSize.y, scatterRow);
}

export function fftChunks(): void {
  const options = changetype<ConvolveParams>(params);
  const size = options.fft.size;
  const lastRow = min(size.y, options.size.y + options.kernelSize.y - 1);
  transformKernel(options);
  for (
    let plane: u32 = 0;
    chunkTop(options, 2 * (plane / options.channels)) < options.size.y;
    plane += LANES
  ) {
    for (let y: u32 = 0; y < size.y; y++) transformRow(options, plane, y);
    for (let x: u32 = 0; x < size.x; x++) convolveColumn(options, x);
    for (let y = options.kernelSize.y - 1; y < lastRow; y++) cropRow(options, plane, y);
  }
}
