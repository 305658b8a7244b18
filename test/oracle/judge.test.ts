import { describe, expect, test } from 'vitest';
import { convert, grid, halve, image, row, times, verdictOn, verdicts } from './small-steps.ts';

const mismatches = (judged) => judged.map((verdict) => verdict.mismatches);
const passes = (output, texel, terms) => verdictOn(output, [[texel]], terms).mismatches === 0;

/** The mean of 33 codes, of which `ones` are 1 and the others 0. */
const meanOfOnes = (ones) => halve(row('r8unorm', ...times(33, (x) => Number(x < ones))), { width: 1 });

describe('one level', () => {
  /** The means are 10.25 and 30. */
  const level = halve(grid('r8unorm', [10, 10, 20, 40], [10, 11, 20, 40]));

  test('a right image passes, with the error of its rounding', () => {
    const verdict = { level: 0, width: 2, height: 1, texels: 2, maxError: 0.25, tolerance: 0.5 };
    const worst = { layer: 0, x: 0, y: 0, channel: 0, error: 0.25, allowed: 0.5, unit: 'codes' };
    expect(verdictOn(level, [[10, 30]])).toEqual({ ...verdict, worst, mismatches: 0, firstMismatches: [] });
  });

  test.each([29, 31])('an image with %d for 30 fails, and the verdict says where', (code) => {
    const firstMismatches = [{ layer: 3, x: 1, y: 0, expected: [30], actual: [code] }];
    const verdict = verdictOn(level, [[10, code]], { layer: 3 });
    expect(verdict).toMatchObject({ mismatches: 1, maxError: 1, firstMismatches });
  });

  test('a tolerance of 1 passes one code, and not two', () => {
    expect(verdictOn(level, [[9, 31]], { tolerance: 1 })).toMatchObject({ mismatches: 0, tolerance: 1.5 });
    expect(verdictOn(level, [[12, 28]], { tolerance: 1 }).mismatches).toBe(2);
  });

  test('all mismatches are counted, and the first eight are listed', () => {
    const verdict = verdictOn(convert(row('r8unorm', ...times(10, () => 0)), 'r8unorm'), [
      times(10, () => 1),
    ]);
    expect(verdict.mismatches).toBe(10);
    expect(verdict.firstMismatches.map(({ x }) => x)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  });

  test('the picture is black where right, blue where allowed, and greener by 32 for each doubling of an error', () => {
    const copy = convert(row('r8unorm', 0, 0, 0), 'r8unorm');
    const { picture } = verdictOn(copy, [[0, 1, 4]], { tolerance: 1, picture: true });
    expect([...picture]).toEqual([0, 0, 0, 0, 0, 255, 255, 64, 0]);
  });
});

describe('the worst texel', () => {
  test('is one that fails, though another that passes has a larger error', () => {
    // The first mean is what is left of two large values, so it has a wide margin.
    const level = halve(row('r32float', 2 ** 20 + 2, -(2 ** 20), 1, 1));
    const { maxError, worst } = verdictOn(level, [[1.125, 1 + 40 * 2 ** -23]]);
    expect(maxError).toBe(2 ** 20);
    expect(worst).toMatchObject({ x: 1, error: 40, allowed: expect.closeTo(16.5), unit: 'last places' });
  });

  test.each([
    [2 + 2 ** -20, {}, 4, 'last places'],
    [2.5, {}, 25, 'per cent'],
    [2.5, { depth: true }, 0.5, 'depth'],
    [1002, {}, 1000, 'absolute'],
    [NaN, {}, null, 'last places'],
  ])('%d in place of 2, with %j, is off by %s %s', (stored, terms, error, unit) => {
    expect(verdictOn(convert(row('r32float', 2), 'r32float'), [[stored]], terms).worst).toMatchObject({
      error,
      unit,
    });
  });

  test('is allowed nothing on the wrong side of a directed rounding', () => {
    const outward = convert(row('r32float', 2048.5), 'r16float', { rounding: ['up'] });
    expect(verdictOn(outward, [[2048]]).worst).toMatchObject({ error: 0.25, allowed: 0 });
  });
});

describe('one texel', () => {
  const texel = (format, ...values) => convert(row('rgba32float', values), format);

  test.each([
    ['a plain tie goes to even only', halve(row('r8unorm', 0, 1)), [0], [1]],
    ['16/33 is within 1/32 of a tie', meanOfOnes(16), [0, 1], [2]],
    ['15/33 is not', meanOfOnes(15), [0], [1]],
    ['17/33 is', meanOfOnes(17), [0, 1], [2]],
    ['18/33 is not', meanOfOnes(18), [1], [0]],
    ['a half is rounded correctly', texel('r16float', 2049, 0, 0, 0), [2048], [2047, 2050, NaN]],
    ['NaN stays NaN', texel('r16float', NaN, 0, 0, 0), [NaN], [0, Infinity]],
    ['Inf stays Inf', halve(row('r32float', Infinity, 0)), [Infinity], [2 ** 127, NaN]],
    ['alpha is judged too', texel('rgba8uint', 1, 2, 3, 4), [[1, 2, 3, 4]], [[1, 2, 3, 5]]],
    ['rgb9e5 rounds by the shared step', texel('rgb9e5ufloat', 256, 0.5, 0, 0), [[256, 1, 0]], [[256, 0, 0]]],
  ])('%s', (_, output, right, wrong) => {
    expect([...right, ...wrong].filter((stored) => passes(output, stored))).toEqual(right);
  });

  test('a mean of 511.5 in rgb9e5 may take either exponent', () => {
    const mean = halve(row('rgb9e5ufloat', [511, 3, 0], [512, 2, 0]));
    // Green is 2.5: a tie in steps of 1, and 1.25 steps of 2.
    expect([1, 2, 3, 4].filter((green) => passes(mean, [511, green, 0]))).toEqual([2, 3]);
    expect([0, 2, 4].filter((green) => passes(mean, [512, green, 0]))).toEqual([2]);
  });
});

describe('a chain', () => {
  const source = row('r8unorm', 0, 20, 40, 60);
  const first = halve(source);
  const levels = [source, first, halve(first)];
  const images = (...rows) => rows.map((texels) => image('r8unorm', texels));
  const stored = (...rows) => images(...rows).map((made, at) => [levels[at + 1], made]);

  test.each([
    ['right levels pass', [10, 50], [30], [0, 0, 0]],
    ['a level that follows from a wrong one passes', [12, 50], [31], [0, 1, 0]],
    ['a level that does not follow from the stored one fails', [12, 50], [30], [0, 1, 1]],
  ])("%s, as a backend's or as a candidate's", (_, one, two, counts) => {
    expect(mismatches(verdicts(levels, stored(one, two)))).toEqual(counts);
    expect(mismatches(verdicts(levels, [], { candidate: images([0, 20, 40, 60], one, two) }))).toEqual(
      counts,
    );
  });

  test('a wrong step that is no level counts toward the first level that needs it', () => {
    expect(mismatches(verdicts([source, levels[2]], stored([12, 50], [31])))).toEqual([0, 1]);
  });

  test('a step that fails stands for its level, so there are no more mismatches than texels', () => {
    const [, verdict] = verdicts([source, levels[2]], stored([12, 52], [32]));
    expect(verdict).toMatchObject({ width: 1, step: 'resample to 2×1 r8unorm', texels: 2, mismatches: 2 });
  });

  test('stopEarly ends a level at its first mismatch', () => {
    expect(verdicts(levels, stored([11, 51], [31]), { stopEarly: true })[1]).toMatchObject({
      texels: 1,
      mismatches: 1,
    });
  });

  test("a candidate's level 0 must be the source, unless it is its own source", () => {
    const candidate = images([4, 20, 40, 60], [12, 50], [31]);
    expect(mismatches(verdicts(levels, [], { candidate }))).toEqual([1, 0, 0]);
    const own = verdicts(levels, [], { candidate, ownSource: true });
    expect(own).toMatchObject([0, 2, 1].map((texels) => ({ texels, mismatches: 0 })));
  });
});

// The mean is no level, so the candidate does not show how it was rounded. Its code 1 is 257 in 16 bits.
test.each([
  [16, 'either way', [0, 257]],
  [15, 'down only', [0]],
  [18, 'up only', [257]],
])('an intermediate mean of %d/33 may have been rounded %s', (ones, _, allowed) => {
  const level = convert(meanOfOnes(ones), 'r16unorm');
  const judged = (code) => verdicts([level], [], { candidate: [image('r16unorm', [code])] })[0];
  expect([0, 257, 2 * 257].filter((code) => judged(code).mismatches === 0)).toEqual(allowed);
});
