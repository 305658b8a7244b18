import { describe, expect, it } from 'vitest';
import { FORMATS } from '../../../../core/formats.ts';
import { EFFORTS } from '../../../../core/steps/blocks.ts';
import { CpuBackend } from '../../../../engine/backends/cpu/cpu-backend.ts';
import { ThreadPool } from '../../../../engine/runtime/thread-pool.ts';
import { blockPatternBytes } from '../../../../engine/verify/suite/block-patterns.ts';
import { decodeBlocks } from '../../../../oracle/blocks/decode.ts';
import { judgeStrip } from '../../../../oracle/blocks/judge.ts';
import { blockVerdict } from '../../../../oracle/blocks/verdict.ts';
import {
  execute,
  expectSameBytes,
  imageFrom,
  sourceOf,
  texelsOf,
  useBackends,
} from '../../../support/backends.ts';

const backends = useBackends();
// A thread holds one build of the kernels.
const scalar = new CpuBackend(new ThreadPool(1), 'scalar');

const KINDS = [
  ['r8unorm', 'bc4-r-unorm'],
  ['r8snorm', 'bc4-r-snorm'],
  ['r16unorm', 'bc4-r-unorm'],
  ['r16snorm', 'bc4-r-snorm'],
  ['rg8unorm', 'bc5-rg-unorm'],
  ['rg16snorm', 'bc5-rg-snorm'],
];

function patterned(format, width, height) {
  return {
    format,
    width,
    height,
    data: blockPatternBytes(format, { width, height, layers: 1 }, 'mixed', false),
  };
}

/** Encodes on `cpu`, and holds the blocks to the oracle's checks, and to the bytes and counts of the `others`. */
async function encode(image, format, settings = {}, others: any[] = [backends.gpu]) {
  const { width, height } = image;
  const step = {
    kind: 'encode',
    inputs: [sourceOf(image)],
    format,
    width,
    height,
    effort: 'normal',
    ...settings,
  } as any;
  const outcome = await execute(backends.cpu, [step], image);
  const [[blocks], reported] = [outcome.results, outcome.countsByStep.get(step)];
  const strips = [judgeStrip({ step, layer: 0, top: 0, input: image, blocks })];
  expect(blockVerdict(0, [{ strips, reported }]).firstFailures).toEqual([]);
  for (const backend of others) {
    const other = await execute(backend, [step], image);
    expectSameBytes(other, outcome, backend.name);
    expect(other.countsByStep.get(step)).toEqual(reported);
  }
  return { blocks, decoded: texelsOf(decodeBlocks(blocks, image.format)), error: reported.squaredErrors[0] };
}

function blockOf(values, format = 'r8unorm') {
  return imageFrom(format, 4, 4, (x, y) => [values[(4 * y + x) % values.length]]);
}

describe.each(KINDS)('%s as %s', (own, format) => {
  it('has the same sound blocks on every backend, and loses less at each effort', async () => {
    const image = patterned(own, 70, 35);
    const errors = [];
    for (const effort of EFFORTS)
      errors.push((await encode(image, format, { effort }, [backends.gpu, scalar])).error);
    expect(errors[1]).toBeLessThan(errors[0]);
    expect(errors[2]).toBeLessThan(errors[1]);
  });
});

describe.each(KINDS.slice(0, 4))('%s as %s', (own, format) => {
  it('comes as near to flat blocks as the format allows', async () => {
    const codes = 2 ** FORMATS[own].bits[0];
    const lowest = own.endsWith('snorm') ? -codes / 2 : 0;
    // One row, so that each block has four texels.
    const image = imageFrom(own, 4 * Math.min(codes, 2048), 1, (x) => [
      lowest + (((x >> 2) * 31 * 33) % codes),
    ]);
    const { error } = await encode(image, format, { effort: 'fast' });
    expect(error === 0).toBe(codes === 256);
  });
});

describe('BC4', () => {
  it.each(EFFORTS)('finds a palette that holds every value, in either mode, at effort=%s', async (effort) => {
    for (const values of [
      [10, 20, 30, 40, 50, 60, 70, 80],
      [0, 255, 100, 110, 120, 130, 140, 150],
      [0, 255],
      [249, 250, 252, 255],
    ]) {
      const { decoded } = await encode(blockOf(values), 'bc4-r-unorm', { effort });
      expect(decoded.slice(0, values.length).flat()).toEqual(values);
    }
  });

  it('gives values near an end of the range to that end', async () => {
    const { decoded } = await encode(blockOf([1, 254, 100, 110, 120, 130, 140, 150]), 'bc4-r-unorm');
    expect(decoded.slice(0, 8).flat()).toEqual([0, 255, 100, 110, 120, 130, 140, 150]);
  });

  it('gives a nearly flat block whole steps, which no device has to round', async () => {
    const { blocks, error } = await encode(blockOf([100, 101, 102, 103]), 'bc4-r-unorm');
    expect([blocks.data[0] - blocks.data[1], error]).toEqual([7, 0]);
  });

  it('holds 16-bit values between the 8-bit codes', async () => {
    const values = Array.from({ length: 8 }, (_, step) => Math.round(257 * (100 + step / 7)));
    expect((await encode(blockOf(values, 'r16unorm'), 'bc4-r-unorm')).error).toBe(0);
  });

  it('never writes the endpoint −128', async () => {
    const image = patterned('r8snorm', 64, 64);
    image.data = image.data.map((byte) => (byte === 0x81 ? 0x80 : byte));
    const endpoints = (await encode(image, 'bc4-r-snorm')).blocks.data.filter((_, at) => at % 8 < 2);
    expect(endpoints).toContain(0x81);
    expect(endpoints).not.toContain(0x80);
  });

  it('gives texels outside the image no weight', async () => {
    // Repeated to fill the block, the last value would outweigh the others.
    const values = [3, 40, 47, 200, 33, 90, 141, 12, 77];
    const errors = [];
    for (const order of [values, values.toReversed()])
      errors.push(
        (
          await encode(
            imageFrom('r8unorm', 3, 3, (x, y) => [order[3 * y + x]]),
            'bc4-r-unorm',
          )
        ).error,
      );
    expect(errors[0]).toBeGreaterThan(0);
    expect(errors[1]).toBe(errors[0]);
  });
});
