import { describe, expect, test } from 'vitest';
import { FIELDS, SHRINK, statsStep } from '../../core/steps/stats.ts';
import { column, expectMargin, expectTexels, float32, grid, row, texelsOf, times } from './small-steps.ts';

const firstLane = (stats) => texelsOf(stats).map(([first]) => first);

/** The named fields of each tile's record, in the first lane. */
function records(input, mode, decodeSrgb = false) {
  const lane = firstLane(statsStep(input, decodeSrgb, { mode }));
  const names = FIELDS[mode];
  return times(lane.length / names.length, (tile) =>
    Object.fromEntries(names.map((name, field) => [name, lane[tile * names.length + field]])),
  );
}

describe('range', () => {
  test('floats: the first of each extreme, tiny values summed apart, and NaN and Inf only counted', () => {
    const input = grid('r32float', [3, NaN, -1, Infinity, -Infinity], [5, -1, 5, 2 ** -70, 0]);
    const extremes = { minHigh: -1, minLow: 0, maxHigh: 5, maxLow: 0, minAt: 2, maxAt: 128 };
    const sums = { sumHigh: 11 * 2 ** -14, sumLow: 2 ** (96 - 70) };
    expect(records(input, 'range')).toEqual([{ ...extremes, ...sums, nan: 1, infinite: 2 }]);
  });

  test('codes: extremes split at 2¹⁶, and the sum 0x1235567a is 0x48 × 2²² + 0x35567a', () => {
    const extremes = { minHigh: 0x10000, minLow: 2, maxHigh: 0x12340000, maxLow: 0x5678 };
    expect(records(row('r32uint', 0x12345678, 0x10002), 'range')).toMatchObject([
      { ...extremes, sumHigh: 0x48, sumLow: 0x35567a },
    ]);
  });

  test('sRGB: extremes are codes, and the sum is of light', () => {
    expect(records(row('r8unorm', 10, 255), 'range', true)).toMatchObject([
      { minLow: 10, maxLow: 255, sumHigh: float32((10 / 255 / 12.92 + 1) * SHRINK) },
    ]);
  });

  test('a tile is 128×64, and counts places from its own corner', () => {
    const ramp = grid('r16uint', ...times(66, (y) => times(130, (x) => x + y)));
    const found = records(ramp, 'range');
    expect(found.map(({ minLow }) => minLow)).toEqual([0, 128, 64, 128 + 64]);
    expect(found.map(({ maxAt }) => maxAt)).toEqual([63 * 128 + 127, 63 * 128 + 1, 128 + 127, 128 + 1]);
  });

  test('without a finite texel, all but the counts are 0', () => {
    const stats = statsStep(row('r32float', NaN), false, { mode: 'range' });
    expect(firstLane(stats)).toEqual([0, 0, 0, 0, 0, 0, 0, 0, 1, 0]);
  });

  test('a sum of floats may be 24 u off, and an extreme may not be off at all', () => {
    const stats = statsStep(row('r32float', 1, 1), false, { mode: 'range' });
    expectMargin(stats, 24, FIELDS.range.indexOf('sumHigh'));
    expectMargin(stats, 0, FIELDS.range.indexOf('maxHigh'));
  });
});

test('spread maps 10 10 20 50 to 0 0 ¼ 1, and is 0 for a constant or a missing channel', () => {
  const input = row('rg32float', [10, 7], [10, 7], [20, 7], [NaN, 7], [50, 7]);
  const [mean, meanSquare] = [5 / 16, 17 / 64];
  expectTexels(
    statsStep(input, false, { mode: 'spread' }),
    [mean, 0, 0, 0],
    [meanSquare - mean ** 2, 0, 0, 0],
  );
});

describe('histogram', () => {
  const binning = { mode: 'histogram', edges: [0, 0.5, 1], cutoff: 0.75 };

  test('a bin holds its lower edge, and the last one its upper edge too', () => {
    // Under: −1. First bin: 0 and ¼. Second bin: ½, ¾ and 1. Over: 2. From the cutoff up: ¾, 1 and 2.
    const input = row('r32float', -1, 0, 0.25, 0.5, 0.75, 1, 2, NaN, Infinity);
    expect(firstLane(statsStep(input, false, binning))).toEqual([1, 2, 3, 1, 3]);
  });

  test('codes count by their meaning: ½ lies above 127 as data, and above 187 as sRGB', () => {
    const input = row('r8unorm', 127, 128, 187, 188);
    expect(firstLane(statsStep(input, false, binning))).toEqual([0, 1, 3, 0, 0]);
    expect(firstLane(statsStep(input, true, binning))).toEqual([0, 3, 1, 0, 0]);
  });
});

describe('weighted', () => {
  function weighted(input, fields = {}) {
    const weighting = {
      projection: 'flat',
      alpha: 'independent',
      coefficients: [0.5, 0.25, 0.25],
      ...fields,
    };
    const [sum, weight, luminance, [area]] = texelsOf(
      statsStep(input, false, { mode: 'weighted', ...weighting }),
    );
    const unshrunk = (values) => values.map((value) => value / SHRINK);
    return {
      sum: unshrunk(sum),
      weight,
      luminance: unshrunk(luminance.slice(0, 3)),
      stops: luminance[3],
      area,
    };
  }
  const grey = (value) => [value, value, value, 1];

  test.each([
    ['independent', [12, 4, 8, 1.25], [2, 2, 2, 2]],
    ['straight', [4 + 8 / 4, 4 / 4, 8, 1.25], [1.25, 1.25, 1.25, 2]],
    ['premultiplied', [12, 4, 8, 1.25], [1.25, 1.25, 1.25, 2]],
  ])('%s alpha gives the sums %j and the weights %j', (alpha, sum, weight) => {
    const input = row('rgba32float', [4, 0, 8, 1], [8, 4, 0, 0.25]);
    expect(weighted(input, { alpha })).toMatchObject({ sum, weight });
  });

  test('luminances of 4, 8 and 0 have logarithms of 2, 3 and −14, and a NaN is left out', () => {
    const input = row('rgba32float', [4, 0, 8, 1], [0, 32, 0, 1], grey(0), [9, NaN, 9, 1]);
    expect(weighted(input)).toMatchObject({
      luminance: [0, 8, 12],
      stops: -9,
      area: 3,
      weight: [4, 3, 4, 4],
    });
  });

  test("a panorama's three rows weigh ½, 1 and ½: the cosines of their latitudes", () => {
    const input = column('rgba32float', grey(2), grey(4), grey(16));
    const figures = { sum: [13, 13, 13, 2], luminance: [2, 16, 13], stops: 0.5 + 2 + 2, area: 2 };
    expect(weighted(input, { projection: 'equirect' })).toMatchObject(figures);
  });

  test("a 3×3 face's centre spans 4 asin(1/10) of its 2π/3, and Ω is that over a texel's area of 4/9", () => {
    const input = grid('rgba32float', ...times(3, (y) => times(3, (x) => grey(x === 1 && y === 1 ? 1 : 0))));
    const { sum, area } = weighted(input, { projection: 'cube' });
    expect([sum[0], area]).toEqual(float32([9 * Math.asin(0.1), 1.5 * Math.PI]));
  });
});
