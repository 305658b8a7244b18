import { describe, expect, test } from 'vitest';
import { ASTC_SIZES, FORMATS } from '../../core/formats.ts';
import { EFFORTS } from '../../core/steps/blocks.ts';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import { distinctPatterns, patternOf } from '../../engine/kernels/encode/astc/patterns.ts';
import { blockPatternBytes } from '../../engine/verify/suite/block-patterns.ts';
import { decodeBlocks } from '../../oracle/blocks/decode.ts';
import { judgeStrip } from '../../oracle/blocks/judge.ts';
import { blockVerdict } from '../../oracle/blocks/verdict.ts';
import { halfOf } from '../../oracle/texels.ts';
import {
  execute,
  expectSameBytes,
  imageFrom,
  randomBits,
  sourceOf,
  texelsOf,
  threads,
  useBackends,
} from '../support/backends.ts';

const backends = useBackends();
const scalar = new CpuBackend(threads, 'scalar');

/** Blocks of every kind of content, with some cut by both edges. */
function mixed(format, width = 90, height = 47) {
  const data = blockPatternBytes(FORMATS[format].texels, { width, height, layers: 1 }, 'mixed', false);
  return { format: FORMATS[format].texels, width, height, data };
}

/** Encodes, and holds the blocks and their counts to the oracle. */
async function encoded(backend, format, input, options, executeOptions = {}) {
  const { width, height } = input;
  const step = { kind: 'encode', inputs: [sourceOf(input)], format, width, height, ...options };
  const outcome = await execute(backend, [step], input, executeOptions);
  const strips = [judgeStrip({ step, layer: 0, top: 0, input, blocks: outcome.results[0] })];
  const verdict = blockVerdict(0, [{ strips, reported: outcome.countsByStep.get(step) }]);
  expect(verdict.firstFailures, backend.name).toEqual([]);
  return outcome;
}

async function expectSameOnBoth(format, input, options) {
  const onCpu = await encoded(backends.cpu, format, input, options);
  expectSameBytes(await encoded(backends.gpu, format, input, options), onCpu);
  return onCpu;
}

describe.for([
  'bc1-rgba-unorm',
  'bc3-rgba-unorm',
  'bc7-rgba-unorm',
  'etc2-rgba8unorm',
  'astc-6x6-unorm',
  'uastc-4x4-unorm',
])('%s', (format) => {
  test.for(EFFORTS)('gpu and cpu give the same sound blocks at effort=%s', (effort) =>
    expectSameOnBoth(format, mixed(format), { effort }),
  );

  test.for([1, 128, 255])('no texel crosses a threshold of %i', (alphaThreshold) =>
    expectSameOnBoth(format, mixed(format), { effort: 'fast', alphaThreshold }),
  );

  test('the angles of normals are measured', () =>
    expectSameOnBoth(format, mixed(format), { effort: 'fast', normalChannels: [0, 1, 2] }));
});

describe.for(['bc6h-rgb-ufloat', 'bc6h-rgb-float'])('%s', (format) => {
  test.for(EFFORTS)('gpu and cpu give the same sound blocks at effort=%s', (effort) =>
    expectSameOnBoth(format, mixed(format), { effort }),
  );

  test('any bits are taken, NaN and Inf among them', () =>
    expectSameOnBoth(format, randomBits('rgba16float', 33, 18), { effort: 'normal' }));
});

describe.for([
  'bc1-rgb-unorm',
  'bc3-rgba-unorm',
  'bc5-rg-snorm',
  'bc6h-rgb-float',
  'bc7-rgba-unorm',
  'etc2-rgb8unorm',
  'etc2-rgba8unorm',
  'eac-rg11unorm',
  'astc-10x5-unorm-srgb',
  'uastc-4x4-unorm',
])('%s', (format) => {
  test('bands, and the build without SIMD, change nothing', async () => {
    const trial = [format, mixed(format, 21, 18), { effort: 'normal' }] as const;
    const whole = await encoded(backends.cpu, ...trial);
    expectSameBytes(await encoded(backends.cpu, ...trial, { bandBytes: 1 }), whole);
    expectSameBytes(await encoded(scalar, ...trial), whole);
  });
});

test.for(['etc2-rgb8unorm', 'eac-r11unorm', 'eac-rg11unorm'])(
  'gpu and cpu give the same sound blocks of %s',
  async (format) => {
    for (const effort of EFFORTS) await expectSameOnBoth(format, mixed(format), { effort });
  },
);

test('ETC2 uses each of its five modes', async () => {
  const [{ data }] = (
    await encoded(backends.cpu, 'etc2-rgb8unorm', mixed('etc2-rgb8unorm'), { effort: 'normal' })
  ).results;
  const overflows = (byte) => ((byte >> 3) + ((byte << 29) >> 29)) >> 5 !== 0;
  const modes = Array.from({ length: data.length / 8 }, (_, block) =>
    data[8 * block + 3] & 2 ? data.subarray(8 * block, 8 * block + 3).findIndex(overflows) : 'individual',
  );
  expect(new Set(modes)).toEqual(new Set(['individual', -1, 0, 1, 2]));
});

test.for(ASTC_SIZES)('ASTC is sound in blocks of %s, and gains from effort', async (size) => {
  const format = `astc-${size}-unorm-srgb`;
  const input = mixed(format, 50, 27);
  const errorAt = async (effort, alphaThreshold?) => {
    const { countsByStep } = await encoded(backends.cpu, format, input, { effort, alphaThreshold });
    return [...countsByStep.values()][0].squaredErrors.reduce((a, b) => a + b);
  };
  expect(await errorAt('best')).toBeLessThan(await errorAt('fast'));
  expect(await errorAt('best', 100)).toBeLessThan(await errorAt('fast', 100));
});

test('ASTC gives each of three flat colours a subset of its own at effort=best', async () => {
  const colors = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
    [0, 0, 255, 255],
  ];
  const subsets = patternOf([6, 6], 3, distinctPatterns([6, 6], 3)[20].seed);
  const input = imageFrom('rgba8unorm', 6, 6, (x, y) => colors[subsets[6 * y + x]]);
  const { results } = await encoded(backends.cpu, 'astc-6x6-unorm', input, { effort: 'best' });
  expect(decodeBlocks(results[0], 'rgba8unorm').data).toEqual(input.data);
});

test('BC6H fits the uneven steps of its palette', () => {
  const greens = [7464, 18763, 18763, 24285];
  const input = imageFrom('rgba16float', 4, 4, (_, y) => [0, halfOf(greens[y]), 0, 1]);
  return expectSameOnBoth('bc6h-rgb-ufloat', input, { effort: 'fast' });
});

test.for(['bc7-rgba-unorm', 'astc-6x6-unorm', 'uastc-4x4-unorm'])(
  '%s keeps the whole range of an alpha that comes close to the threshold',
  (format) => {
    const alphas = [44, 74, 225, 61, 77, 201, 123, 223, 221, 1, 1, 127, 187, 221, 156, 68];
    const input = imageFrom('rgba8unorm', 4, 4, (x, y) => [169, 83 + 13 * y, 129, alphas[4 * y + x]]);
    return expectSameOnBoth(format, input, { effort: 'fast', alphaThreshold: 1 });
  },
);

/** In the order of their numbers, with the block's first bit last. */
const UASTC_PREFIXES =
  `0001 110101 11101 00011 10011 01011 11011 00111 10111 01111 010 00 110 11111 01101 0000101 010101
  100101 1001`.split(/\s+/);

test.for(EFFORTS)('UASTC is sound in each of the modes of effort=%s', async (effort) => {
  const input = mixed('uastc-4x4-unorm', 128, 128);
  // It starts with two ramps that only mode 7 can part. Then comes opaque noise, and its lower half is grey.
  const noise = texelsOf(randomBits('rgba8unorm', 128, 16));
  const ramps = (x, y) => (x === 1 ? [255, 85 * y, 0] : [0, 39, 85 * ((x + y) % 4)]);
  const colorAt = (x, y) => (x < 4 && y < 4 ? ramps(x, y) : noise[128 * y + x].slice(0, 3));
  input.data.set(imageFrom('rgba8unorm', 128, 16, (x, y) => [...colorAt(x, y), 255]).data);
  for (let at = input.data.length / 2; at < input.data.length; at += 4)
    input.data.fill(input.data[at], at, at + 3);
  const [blocks] = (await expectSameOnBoth('uastc-4x4-unorm', input, { effort })).results;
  const starts = blocks.data.filter((_, at) => at % 16 === 0);
  const unused = UASTC_PREFIXES.flatMap((prefix, mode) =>
    starts.some((byte) => byte % 2 ** prefix.length === parseInt(prefix, 2)) ? [] : [mode],
  );
  expect(unused).toEqual({ fast: [1, 3, 7, 13, 16, 18], normal: [1, 7], best: [] }[effort]);
});

test('an axis whose largest component is negative is scaled alike', () => {
  const reds = [251, 221, 151, 152, 255, 225, 149, 151, 255, 223, 172, 154, 244, 225, 162, 151];
  const greens = [227, 201, 133, 142, 230, 204, 132, 141, 230, 203, 156, 144, 220, 204, 145, 142];
  const blues = [28, 108, 113, 129, 13, 109, 114, 130, 13, 110, 139, 133, 48, 113, 125, 130];
  const input = imageFrom('rgba8unorm', 4, 4, (x, y) => [
    ...[reds, greens, blues].map((c) => c[4 * y + x]),
    255,
  ]);
  return expectSameOnBoth('bc1-rgb-unorm', input, { effort: 'fast' });
});
