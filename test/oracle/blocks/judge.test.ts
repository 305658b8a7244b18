import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../../core/formats.ts';
import { emptyCounts } from '../../../core/steps/counts.ts';
import { judgeStrip } from '../../../oracle/blocks/judge.ts';
import { blockVerdict } from '../../../oracle/blocks/verdict.ts';
import { imageFrom } from '../../support/backends.ts';
import { packed, repeated } from './packing.ts';

/** Judges one block against its top row of texels, which is the whole image. */
function judged(format, row, data, { texels = FORMATS[format].texels, ...options }: any = {}) {
  const size = { width: row.length, height: 1 };
  const step = { kind: 'encode', format, effort: 'fast', ...size, ...options };
  const input = imageFrom(texels, row.length, 1, (x) => row[x]);
  return judgeStrip({ step, layer: 0, top: 0, input, blocks: { format, ...size, data } });
}

const failed = (...trial: Parameters<typeof judged>) =>
  judged(...trial).firstFailures.map(({ check }) => check);
const counted = (...trial: Parameters<typeof judged>) => judged(...trial).tally.counts;

/** The indices of the top row. The others are 0. In BC6H and BC7 the first is a bit shorter. */
function indices(row, bits, firstBits = bits) {
  return repeated(0, 16).map((_, texel) => [row[texel] ?? 0, texel === 0 ? firstBits : bits]);
}

const rgb565 = ([r, g, b]) => [(r << 11) | (g << 5) | b, 16];
const bc1 = (first, second, row) => packed(rgb565(first), rgb565(second), ...indices(row, 2));
const bc4 = (first, second, row) => packed([first, 8], [second, 8], ...indices(row, 3));
const joined = (first, second) => Uint8Array.of(...first, ...second);

/** Mode 6. A P-bit is the lowest bit of its endpoint's red. */
function bc7(first, second, row) {
  const ends = first.flatMap((code, c) => [code, second[c]].map((end) => [end >> 1, 7]));
  return packed([64, 7], ...ends, [first[0], 1], [second[0], 1], ...indices(row, 4, 3));
}

/** A grey line between two 10-bit endpoints. Unsigned, the endpoint n decodes to the code 31n + 15. */
function bc6h(first, second, row) {
  return packed([3, 5], ...repeated([first, 10], 3), ...repeated([second, 10], 3), ...indices(row, 4, 3));
}

const grey = (code, alpha = 255) => [code, code, code, alpha];
const [WHITE, BLACK] = [
  [31, 63, 31],
  [0, 0, 0],
];

describe('alpha', () => {
  test.for(['bc1-rgb-unorm', 'bc1-rgba-unorm'])('%s may not use its black for an opaque texel', (format) => {
    const row = [grey(0), grey(255)];
    expect(failed(format, row, bc1(BLACK, WHITE, [0, 1]))).toEqual([]);
    expect(failed(format, row, bc1(BLACK, WHITE, [3, 1]))).toEqual(['alpha']);
    expect(failed(format, row, bc1(BLACK, WHITE, [0, 1, 3]))).toEqual([]);
  });

  test('BC1 clears exactly the texels below the threshold, whose colour does not count', () => {
    const trial = (row) =>
      [
        'bc1-rgba-unorm',
        [grey(90, 99), grey(255, 100)],
        bc1(BLACK, WHITE, row),
        { alphaThreshold: 100 },
      ] as const;
    expect(failed(...trial([3, 1]))).toEqual([]);
    expect(failed(...trial([2, 1]))).toEqual(['threshold']);
    expect(failed(...trial([3, 3]))).toEqual(['alpha']);
    expect(counted(...trial([3, 1]))).toMatchObject({
      squaredErrors: [0, 0, 0, 99 ** 2 + 155 ** 2],
      translucent: 2,
      covered: 1,
    });
  });

  test('BC7 and BC3 keep alphas that are all 0 or 255', () => {
    const block = bc7(grey(10, 254), grey(21, 255), [0, 15]);
    expect(failed('bc7-rgba-unorm', [grey(10), grey(21)], block)).toEqual(['alpha']);
    expect(failed('bc7-rgba-unorm', [grey(10), grey(21, 254)], block)).toEqual([]);
    const bc3 = (low) => joined(bc4(255, low, [0, 1]), bc1(WHITE, BLACK, [0, 1]));
    expect(failed('bc3-rgba-unorm', [grey(255), grey(0, 0)], bc3(0))).toEqual([]);
    expect(failed('bc3-rgba-unorm', [grey(255), grey(0, 0)], bc3(1))).toEqual(['alpha']);
  });

  test.for([
    [127, 128, ['threshold']],
    [128, 127, ['threshold']],
    [129, 128, []],
    [126, 127, []],
  ] as const)('at a threshold of 128, alpha %i decoded as %i', ([given, decoded, checks]) => {
    const block = joined(bc4(255, decoded, [0, 1]), bc1(WHITE, BLACK, [0, 1]));
    expect(failed('bc3-rgba-unorm', [grey(255), grey(0, given)], block, { alphaThreshold: 128 })).toEqual(
      checks,
    );
  });
});

describe('a flat block', () => {
  test('is exact in BC7, and in BC6H', () => {
    const block = bc7(grey(11), grey(11), []);
    expect(failed('bc7-rgba-unorm', repeated(grey(11), 4), block)).toEqual([]);
    expect(failed('bc7-rgba-unorm', repeated([11, 12, 11, 255], 4), block)).toEqual(['flat']);
    // The code of 1 is 15360, which is 31 × 495 + 15. The next half is one code further.
    expect(failed('bc6h-rgb-ufloat', [[1, 1, 1, 1]], bc6h(495, 495, []))).toEqual([]);
    expect(failed('bc6h-rgb-ufloat', [[1, 1, 1 + 2 ** -10, 1]], bc6h(495, 495, []))).toEqual(['flat']);
  });

  test('takes the nearest entry of any palette in BC1, and of any with four colours in BC3', () => {
    // Red 4 is halfway from 0 to 8. The thirds nearest to it are 3 and 5.
    const [row, red] = [[[4, 0, 0, 255]], [1, 0, 0]];
    expect(failed('bc1-rgba-unorm', row, bc1(BLACK, red, [2]))).toEqual([]);
    expect(failed('bc1-rgba-unorm', row, bc1(red, BLACK, [2]))).toEqual(['flat']);
    expect(failed('bc3-rgba-unorm', row, joined(bc4(255, 0, []), bc1(red, BLACK, [2])))).toEqual([]);
    expect(failed('bc3-rgba-unorm', row, joined(bc4(255, 0, []), bc1(red, BLACK, [0])))).toEqual(['flat']);
  });

  test('takes the nearest seventh or fifth in BC4, from 16 bits', () => {
    // Between 257 and 514, the first fifth is 308, and the sevenths beside it are 294 and 330.
    const options = { texels: 'r16unorm' };
    expect(failed('bc4-r-unorm', [[305]], bc4(1, 2, [2]), options)).toEqual([]);
    expect(failed('bc4-r-unorm', [[305]], bc4(2, 1, [7]), options)).toEqual(['flat']);
    expect(failed('bc4-r-unorm', [[300]], bc4(2, 1, [7]), options)).toEqual([]);
    expect(failed('bc4-r-unorm', [[300]], bc4(1, 2, [2]), options)).toEqual(['flat']);
    expect(failed('bc5-rg-snorm', [[-127, 127]], joined(bc4(0, 0, [6]), bc4(126, 0, [])))).toEqual(['flat']);
  });
});

describe('the baseline', () => {
  const ramp = [0, 85, 170, 255];
  const greys = ramp.map((code) => grey(code));
  const halves = [495, 496, 509, 510].map((end) => grey(1 + ((end - 495) * 31) / 1024, 1));
  const colors = (row) => bc1(WHITE, BLACK, row);
  const channel = (row) => bc4(255, 0, row);

  test.for([
    ['bc1-rgba-unorm', greys, colors, [1, 3, 2, 0]],
    ['bc3-rgba-unorm', greys, (row) => joined(channel([]), colors(row)), [1, 3, 2, 0]],
    [
      'bc3-rgba-unorm',
      ramp.map((code) => grey(255, code)),
      (row) => joined(channel(row), colors([])),
      [1, 6, 3, 0],
    ],
    ['bc4-r-unorm', ramp.map((code) => [code]), channel, [1, 6, 3, 0]],
    [
      'bc5-rg-snorm',
      [-127, -42, 42, 127].map((code) => [0, code]),
      (row) => joined(bc4(0, 0, []), bc4(127, -127, row)),
      [1, 6, 3, 0],
    ],
    ['bc6h-rgb-ufloat', halves, (row) => bc6h(495, 510, row), [0, 1, 14, 15]],
    ['bc7-rgba-unorm', greys, (row) => bc7(grey(1), grey(255), row), [0, 5, 10, 15]],
  ] as any[])('%s fails where a texel has its neighbour’s index', ([format, row, encode, [a, b, c, d]]) => {
    expect(failed(format, row, encode([a, b, c, d]))).toEqual([]);
    expect(failed(format, row, encode([a, c, c, d]))).toEqual(['baseline']);
  });

  test('follows channels that fall as others rise', () => {
    const row = ramp.map((code) => [code, 255 - code, 0, 255]);
    expect(failed('bc1-rgba-unorm', row, bc1([31, 0, 0], [0, 63, 0], [1, 3, 2, 0]))).toEqual([]);
    expect(failed('bc1-rgba-unorm', row, bc1([31, 63, 0], BLACK, [3, 3, 2, 2]))).toEqual(['baseline']);
  });
});

describe('counts', () => {
  test('leave out the texels past the edge, and the channels that the format lacks', () => {
    expect(counted('bc4-r-unorm', [[198], [13]], bc4(200, 10, [0, 1])).squaredErrors).toEqual([13, 0, 0, 0]);
  });

  test.for([
    ['bc6h-rgb-ufloat', 1, [0, 0x7bff ** 2, 0, 0]],
    ['bc6h-rgb-float', 0, [0x3c00 ** 2, 0x7bff ** 2, 0x7bff ** 2 + 0x4000 ** 2, 0]],
  ] as const)('of %s are of the finite halves that it can hold', ([format, clamped, squaredErrors]) => {
    // prettier-ignore
    const row = [[NaN, 0, -0, 1], [NaN, Infinity, 0, 0.5], [0, 0, -Infinity, 1], [-1, 0, -2, NaN]];
    const expected = { nan: 2, infinite: 2, clamped, translucent: 0, squaredErrors };
    expect(counted(format, row, bc6h(0, 0, []))).toMatchObject(expected);
  });

  test('give the angles of normals, with z derived or stored', () => {
    const up = joined(bc4(0, 0, []), bc4(0, 0, []));
    // prettier-ignore
    const { angles } = counted('bc5-rg-snorm', [[127, 0], [0, 0], [127, -127]], up, { normalChannels: [0, 1] });
    expect(angles).toEqual({ sum: expect.closeTo(180, 9), max: expect.closeTo(90, 9) });
    const opposite = counted('bc1-rgba-unorm', [grey(0)], bc1(WHITE, BLACK, []), {
      normalChannels: [0, 1, 2],
    });
    expect(opposite.angles.max).toBeCloseTo(180, 9);
  });

  describe('as reported', () => {
    const options = { alphaThreshold: 128, normalChannels: [0, 1, 2] };
    const block = bc7([130, 126, 250, 100], [141, 121, 241, 201], [0, 15]);
    // prettier-ignore
    const strip = judged('bc7-rgba-unorm', [[131, 126, 250, 100], [141, 121, 240, 201]], block, options);
    const { sum, max } = strip.tally.counts.angles;
    const right = {
      ...emptyCounts(),
      squaredErrors: [2, 0, 2, 0],
      translucent: 4,
      covered: 2,
      angles: { sum: 2 * sum, max },
    };
    const verdictOn = (change) =>
      blockVerdict(
        3,
        [right, { ...right, ...change }].map((reported) => ({ strips: [strip, strip], reported })),
      );

    test('pass when they are right, with angles at the precision of float32', () => {
      const angles = { sum: Math.fround(2 * sum), max: Math.fround(max) };
      expect(verdictOn({ angles })).toEqual({ level: 3, blocks: 4, failures: 0, firstFailures: [] });
    });

    test.for([
      [{ squaredErrors: [2, 1, 2, 0] }, 'the squared error of G is 0, and was reported as 1'],
      [{ squaredErrors: [2, 0, 2, NaN] }, 'squared error of A'],
      [{ translucent: 3 }, 'translucent'],
      [{ covered: undefined }, 'covered'],
      [{ nan: 1 }, 'NaN'],
      [{ infinite: 1 }, 'Inf'],
      [{ clamped: 1 }, 'clamped'],
      [{ angles: { sum: 2.02 * sum, max } }, 'sum of angles'],
      [{ angles: { sum: 2 * sum, max: 0.99 * max } }, 'largest angle'],
    ] as const)('fail with %j', ([change, words]) => {
      expect(verdictOn(change)).toMatchObject({
        failures: 1,
        firstFailures: [{ layer: 1, check: 'counts', message: expect.stringContaining(words) }],
      });
    });
  });
});
