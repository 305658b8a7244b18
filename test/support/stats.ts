import { expect } from 'vitest';
import { FORMATS, isInteger } from '../../core/formats.ts';
import { statsStep, TILE } from '../../core/steps/stats.ts';
import { execute, expectVerified, randomBits, randomImage, sourceOf } from './backends.ts';

/** A step of each mode: range, spread, weighted and histogram. */
export function everyMeasure(image, { projection = 'equirect', srgb = false } = {}): any[] {
  const format = FORMATS[image.format];
  const source = sourceOf(image);
  const alpha = format.channels === 4 && !isInteger(format) ? 'straight' : 'independent';
  const measures: any[] = [
    { mode: 'range' },
    { mode: 'spread' },
    { mode: 'weighted', projection, alpha, coefficients: [0.2126, 0.7152, 0.0722] },
    { mode: 'histogram', edges: [-1e30, -1, -1e-40, 0, 0.2, 0.5, 1, 100, 2 ** 32], cutoff: 0.5 },
  ];
  return measures.map((measure) => statsStep(source, srgb, measure));
}

/** At a width that takes the wide loads, and at one that leaves a tile of three texels. */
export async function expectFormatVerified(backends, format, srgb = false) {
  for (const [width, height] of [
    [12, 66],
    [131, 3],
    [1, 1],
  ]) {
    const image = randomBits(format, width, height, width);
    for (const name of ['gpu', 'cpu']) {
      const outcome = await execute(backends[name], everyMeasure(image, { srgb }), image);
      expectVerified(outcome, `${name} ${format} ${width}×${height}`);
    }
  }
}

/** Whole tiles, which `gpu` first sweeps as if every value were ordinary. Of these five, some are not. */
export async function expectWholeTilesVerified(backends, format, srgb = false) {
  const { bytes } = FORMATS[format];
  const image = randomImage(format, 5 * TILE.width, TILE.height);
  const wild = randomBits(format, image.width, image.height).data;
  for (let at = 0; at < image.data.length; at++) {
    const texel = Math.floor(at / bytes);
    const tile = Math.floor((texel % image.width) / TILE.width);
    // Ordinary values; repeats of a few; a few of any bits; every bit clear; every bit set.
    const repeated = image.data[(texel % 7) * bytes + (at % bytes)];
    image.data[at] = [image.data[at], repeated, texel % 13 === 0 ? wild[at] : image.data[at], 0, 255][tile];
  }
  expectVerified(await execute(backends.gpu, everyMeasure(image, { srgb }).slice(0, 1), image), format);
}

export function rawJob({ format, width, height }, options = {}) {
  return { op: 'stats', rawFormat: format, rawWidth: width, rawHeight: height, ...options };
}

export function jsonOf(result) {
  return JSON.parse(new TextDecoder().decode(result.bytes()));
}

function total(terms) {
  return terms.reduce((sum, term) => sum + term, 0);
}

export function expectNear(actual, exact, bound, label = '') {
  expect(actual, label).toBeTypeOf('number');
  expect(Math.abs(actual - exact), `${label}: ${actual} against ${exact}`).toBeLessThanOrEqual(bound);
}

/** Holds a layer's figures to the documented bounds, by a plain float64 pass over what its texels mean. */
export function expectPlainFigures(layer, texels, width) {
  expect(layer.texels).toBe(texels.length);
  expect(layer.min).toHaveLength(texels[0].length);
  for (const channel of texels[0].keys()) {
    const all = texels.map((texel) => texel[channel]);
    const values = all.filter(Number.isFinite);
    const [min, max] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)) + 0);
    const place = (value) => [all.indexOf(value) % width, Math.floor(all.indexOf(value) / width)];
    const nan = all.filter(Number.isNaN).length;
    const names = ['min', 'max', 'minAt', 'maxAt', 'nan', 'infinite', 'nonFinite'];
    const missing = all.length - values.length;
    expect(names.map((name) => layer[name][channel])).toEqual([
      min,
      max,
      place(min),
      place(max),
      nan,
      missing - nan,
      missing,
    ]);

    const mean = total(values) / values.length;
    const deviation = Math.sqrt(total(values.map((value) => (value - mean) ** 2)) / values.length);
    const bound = 2 ** -18 * total(values.map(Math.abs));
    expectNear(layer.sum[channel], total(values), bound, 'sum');
    expectNear(layer.mean[channel], mean, bound / values.length, 'mean');
    expectNear(Math.sqrt(layer.variance[channel]), deviation, 2 ** -16 * (max - min), 'deviation');

    const { edges, counts, below, above } = layer.histogram;
    const atLeast = edges.map((edge) => values.reduce((count, value) => count + Number(value >= edge), 0));
    const over = values.filter((value) => value > edges.at(-1)).length;
    atLeast[edges.length - 1] = over;
    expect([below[channel], above[channel]]).toEqual([values.length - atLeast[0], over]);
    expect(counts[channel]).toEqual(atLeast.slice(1).map((count, bin) => atLeast[bin] - count));
  }
}

/** The same for the luminance of RGB texels that are not negative, each with a weight. */
export function expectPlainLight({ luminance, exposure }, texels, weightAt = (_index) => 1) {
  const lit = texels
    .map(([r, g, b], index) => [0.2126 * r + 0.7152 * g + 0.0722 * b, weightAt(index)])
    .filter(([y]) => Number.isFinite(y));
  const average = (of) =>
    total(lit.map(([y, weight]) => weight * of(y))) / total(lit.map(([, weight]) => weight));
  const mean = average((y) => y);
  const logAverage = Math.exp(average((y) => Math.log(Math.max(y, 2 ** -14))));
  const [min, max] = [Math.min, Math.max].map((pick) => lit.map(([y]) => y).reduce((a, b) => pick(a, b)));
  expectNear(luminance.min, min, 2 ** -20 * Math.abs(min), 'least luminance');
  expectNear(luminance.max, max, 2 ** -20 * max, 'greatest luminance');
  expectNear(luminance.mean, mean, 2 ** -15 * mean, 'mean luminance');
  expectNear(Math.log2(luminance.logAverage), Math.log2(logAverage), 2 ** -15 * 15, 'log-average');
  expectNear(exposure * luminance.logAverage, 0.18, 1e-15, 'exposure');
}
