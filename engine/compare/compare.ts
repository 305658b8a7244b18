// Two textures are decoded, and measured in strips on the threads.

import { availableParallelism } from 'node:os';
import { pngOfRgb } from '../../codecs/png/rgb.ts';
import type { CompareReport } from '../../core/compare-report.ts';
import type { Limits } from '../../core/limits.ts';
import { parseCompareOptions, type CompareOptions } from '../../core/operations/compare.ts';
import { imageBytes, type Image } from '../../core/texture.ts';
import type { StripPair } from '../../oracle/compare/measure.ts';
import type { Scale } from '../../oracle/compare/scale.ts';
import { windowFor } from '../../oracle/compare/ssim.ts';
import { copyImages, imageBuffers } from '../backends/images.ts';
import type { TASKS, Threads } from '../backends/tasks.ts';
import { about, decodedBytes, decodeFile } from '../run/inputs.ts';
import type { Estimate } from '../run/within-budget.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { SHORT_SECONDS } from '../runtime/thread-pool.ts';
import type { Thread } from '../runtime/thread.ts';
import type { Input, RunOptions } from '../types.ts';
import { failuresOf, figuresOf } from './figures.ts';
import { pair } from './pairing.ts';

/** Strips overlap by the ten rows of a window, so they are several times as tall. */
const STRIP = { texels: 1 << 18, leastRows: 48 };
/** A thread holds a strip as eight planes of float64, and as its two stored images. */
const STRIP_BYTES_PER_TEXEL = 96;
/** On one core of a server. */
const SECONDS_PER_TEXEL = 6e-7;

type Resources = { limits: Limits; threads: Threads };

function wantsDifference({ difference, differenceLevel }: CompareOptions): boolean {
  return difference ?? differenceLevel !== undefined;
}

function stripRows(width: number): number {
  return Math.max(STRIP.leastRows, Math.floor(STRIP.texels / width));
}

/** Views of two images, from the top of the picture down. */
function stripsOf(images: Image[], scale: Scale): StripPair[] {
  const [{ width, height }] = images;
  const window = windowFor(images[0]);
  const step = stripRows(width);
  return Array.from({ length: Math.ceil(height / step) }, (_, index) => {
    const top = index * step;
    const count = Math.min(step + window.height - 1, height - top);
    const views = images.map((image, side) => {
      const first = scale.readings[side].bottomUp ? height - top - count : top;
      const [start, end] = [first, first + count].map((rows) => imageBytes({ ...image, height: rows }));
      return { ...image, height: count, data: image.data.subarray(start, end) };
    });
    return { images: views, rows: Math.min(step, count), window, scale };
  });
}

/** Runs `call` on a thread, with a copy of the strip whose buffers can be transferred. */
function onThread<Value>(
  threads: Threads,
  strip: StripPair,
  signal: AbortSignal | undefined,
  call: (thread: Thread<typeof TASKS>, copy: StripPair, transfer: ArrayBuffer[]) => Promise<Value>,
): Promise<Value> {
  const [{ width, height }] = strip.images;
  return threads.use(
    async (thread) => {
      const images = await copyImages(strip.images);
      return call(thread, { ...strip, images }, imageBuffers(images));
    },
    { signal, short: width * height * SECONDS_PER_TEXEL <= SHORT_SECONDS },
  );
}

async function differencePng(
  threads: Threads,
  strips: StripPair[],
  largest: number,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const [{ width }] = strips[0].images;
  const height = strips.reduce((sum, { rows }) => sum + rows, 0);
  const picture = new Uint8Array(3 * width * height);
  await mapConcurrently(strips, threads.size, async (strip, index) => {
    const colors = await onThread(threads, strip, signal, (thread, copy, transfer) =>
      thread.call('paintDifference', [copy, largest], transfer),
    );
    picture.set(colors, 3 * width * index * strips[0].rows);
  });
  return pngOfRgb(picture, { width, height });
}

export async function compareTextures(
  { limits, threads }: Resources,
  given: CompareOptions,
  inputs: readonly Input[],
  { signal }: RunOptions = {},
): Promise<CompareReport> {
  signal?.throwIfAborted();
  const options = parseCompareOptions(given);
  const { textures, levels: paired, scale, warnings } = await pair(options, inputs, limits);
  const [a, b] = await mapConcurrently(textures, 2, ({ file }) =>
    about(file.name, decodeFile(file, threads, signal)),
  );

  // By level, then by layer.
  const strips = paired.map(({ own }) =>
    a[own[0]].map((image, layer) => stripsOf([image, b[own[1]][layer]], scale)),
  );
  const all = strips.flat(2);
  const found = await mapConcurrently(all, threads.size, (strip) =>
    onThread(threads, strip, signal, (thread, copy, transfer) => thread.call('measure', [copy], transfer)),
  );
  const sums = new Map(all.map((strip, index) => [strip, found[index]]));

  const { role, peaks } = scale;
  // Alpha that is opaque in both would only flatter the figures.
  const channelCount = found.some(({ translucent }) => translucent)
    ? peaks.length
    : Math.min(peaks.length, 3);
  const figures = (some: StripPair[][]): ReturnType<typeof figuresOf> =>
    figuresOf(
      some.map((level) => level.map((strip) => sums.get(strip)!)),
      channelCount,
      role === 'normal',
    );
  const levels = paired.map(({ level, extent }, index) => ({
    level,
    ...extent,
    ...figures([strips[index].flat()]),
  }));
  const whole = figures(strips.map((layers) => layers.flat()));
  const unit = role === 'normal' ? 'degrees' : scale.unit;
  const failures = failuresOf(levels, options, unit);
  if (whole.nonFinite > 0) {
    const message = `${whole.nonFinite} values are NaN or Inf in only one input; the figures take them as equal, and any threshold fails`;
    warnings.push({ code: 'non-finite', message });
  }
  const status = failures.length > 0 ? 'fail' : 'pass';
  const report: CompareReport = { status, role, unit, peak: peaks[0], ...whole, levels, failures, warnings };
  if (!wantsDifference(options)) return report;

  const level = options.differenceLevel ?? failures[0]?.level ?? levels[0].level;
  const index = levels.findIndex((each) => each.level === level);
  const { maxError } = levels[index];
  const layer = strips[index].findIndex((image) => figures([image]).maxError === maxError);
  const png = await differencePng(threads, strips[index][layer], maxError, signal);
  return { ...report, difference: { level, layer, maxError, png } };
}

/** Estimates a comparison from the headers of its files. */
export async function estimateCompare(
  options: CompareOptions,
  inputs: readonly Input[],
  limits: Limits,
): Promise<Estimate> {
  const { textures, levels } = await pair(options, inputs, limits);
  const { width, height } = levels[0].extent;
  const { layers, depth = 1 } = textures[0].source;
  const texels = width * height * layers * depth;
  const decoded = decodedBytes(textures[0].file) + decodedBytes(textures[1].file);
  const working =
    STRIP_BYTES_PER_TEXEL * Math.min(texels, availableParallelism() * width * (stripRows(width) + 10));
  const picture = wantsDifference(options) ? 6 * width * height : 0;
  return { memoryBytes: decoded + working + picture, cpuSeconds: SECONDS_PER_TEXEL * texels };
}
