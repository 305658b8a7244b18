import { read } from 'ktx-parse';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { ASTC_SIZES, FORMATS } from '../../../core/formats.ts';
import { createImage } from '../../../core/texture.ts';
import { blockPatternBytes } from '../../../engine/verify/suite/block-patterns.ts';
import { photoLike } from '../../../fixtures/content.ts';
import { astcBaselineOf, plainBlock } from '../../../oracle/blocks/astc/baseline.ts';
import { blocksOf } from '../../../oracle/blocks/block.ts';
import { blockAt } from '../../../oracle/blocks/decode.ts';
import { judgeStrip } from '../../../oracle/blocks/judge.ts';
import { imageFrom } from '../../support/backends.ts';
import { createdByKtx } from '../../support/ktx.ts';
import { astcBlock, packed, repeated, voidExtent } from './packing.ts';

const FORMAT_NAMES = ASTC_SIZES.map((size) => `astc-${size}-unorm`);
const UASTC = 'uastc-4x4-unorm';

function judged(input, blocks, alphaThreshold?) {
  const step = { kind: 'encode', effort: 'fast', ...blocks, alphaThreshold };
  return judgeStrip({ step, layer: 0, top: 0, input, blocks });
}

const failed = (...trial: Parameters<typeof judged>) =>
  judged(...trial).firstFailures.map(({ check }) => check);

function solid(format, color) {
  return format === UASTC
    ? packed([0x17, 5], ...color.map((code) => [code, 8]), [0, 27], ...repeated([0, 16], 4))
    : voidExtent(color.map((code) => 257 * code));
}

/** The checks that a block of one colour fails, against a row of texels. */
function failedAsSolid(format, row, color, alphaThreshold?) {
  const input = imageFrom('rgba8unorm', row.length, 1, (x) => row[x]);
  return failed(input, { ...input, format, data: solid(format, color) }, alphaThreshold);
}

const grey = (code, alpha = 255) => [code, code, code, alpha];

describe.for(['astc-4x4-unorm', 'astc-8x8-unorm-srgb', 'astc-10x8-unorm', UASTC])('%s', (format) => {
  const keepsAlpha = format !== 'astc-10x8-unorm';

  test('must be legal, even where the texels are of the error colour', () => {
    const magenta = [255, 0, 255, 255];
    const input = imageFrom('rgba8unorm', 1, 1, () => magenta);
    const data = new Uint8Array(16).fill(format === UASTC ? 0x45 : 0);
    expect(failed(input, { ...input, format, data })).toEqual(['legal']);
    expect(failedAsSolid(format, [magenta], magenta)).toEqual([]);
  });

  test('keeps an opaque block opaque', () => {
    expect(failedAsSolid(format, [grey(9), grey(10)], grey(9))).toEqual([]);
    expect(failedAsSolid(format, [grey(9), grey(10)], grey(9, 254))).toEqual(['alpha']);
  });

  test('is exact for a flat block', () => {
    expect(failedAsSolid(format, repeated(grey(200, 77), 3), grey(200, 77))).toEqual([]);
    expect(failedAsSolid(format, repeated(grey(200, 77), 3), [200, 201, 200, 77])).toEqual(['flat']);
  });

  test('keeps alphas of 0 and 255, and the alpha test, up to 64 texels', () => {
    const binary = failedAsSolid(format, [grey(9, 0), grey(10, 0)], grey(9, 1));
    const tested = failedAsSolid(format, [grey(9, 127), grey(9, 128)], grey(9, 128), 128);
    expect([binary, tested]).toEqual(keepsAlpha ? [['alpha'], ['threshold']] : [[], []]);
  });

  test('may not flatten a ramp', () => {
    const ramp = [0, 60, 120, 180].map((code) => grey(code));
    expect(failedAsSolid(format, ramp, grey(90))).toEqual(['baseline']);
  });
});

describe('the baseline', () => {
  const size = { width: 61, height: 59 };
  const data = blockPatternBytes('rgba8unorm', { ...size, layers: 1 }, 'mixed', false);
  const input = { format: 'rgba8unorm', ...size, data } as const;

  test.for([...FORMAT_NAMES, 'astc-6x5-unorm-srgb'])(
    'is a real block of %s, with the error it claims',
    (name) => {
      const format = FORMATS[name];
      for (const threshold of format.blockWidth * format.blockHeight <= 64
        ? [undefined, 3, 128]
        : [undefined]) {
        const blocks = createImage({ format: format.name, ...size });
        for (const { x, y, texels } of blocksOf(input, blocks))
          blockAt(blocks, x, y).set(astcBlock(plainBlock(format, texels, threshold)));
        for (const { texels } of blocksOf(input, blocks)) {
          const squares = texels.flatMap(({ given, decoded }) =>
            given.map((code, c) => (code - decoded[c]) ** 2),
          );
          expect(astcBaselineOf(format, texels, threshold).error).toBe(squares.reduce((a, b) => a + b));
          const moved = texels.filter(
            ({ given, decoded }) => given[3] < threshold! !== decoded[3] < threshold!,
          );
          expect(moved).toEqual([]);
        }
      }
    },
  );
});

describe("other encoders' blocks of a photo", () => {
  const [width, height] = [131, 125];
  const input = { format: 'rgba8unorm', width, height, data: photoLike(width, height, 1) } as const;

  async function encoded(format) {
    const picture = await sharp(input.data, { raw: { width, height, channels: 4 } })
      .png()
      .toBuffer();
    const flags =
      format === UASTC
        ? '--format R8G8B8A8_UNORM --assign-tf linear --encode uastc'
        : `--format ${FORMATS[format].vkName} --assign-tf linear --astc-quality fast`;
    return { format, width, height, data: read(createdByKtx(flags, picture)).levels[0].levelData };
  }

  test.for(['astc-4x4-unorm', 'astc-6x5-unorm', 'astc-8x8-unorm', 'astc-12x12-unorm', UASTC])(
    'pass in %s, until one is moved',
    async (format) => {
      const { blockWidth, blockHeight } = FORMATS[format];
      const blocks = await encoded(format);
      const count = Math.ceil(width / blockWidth) * Math.ceil(height / blockHeight);
      expect(judged(input, blocks)).toMatchObject({ blocks: count, firstFailures: [] });
      const [x, y] = [2 * blockWidth, 3 * blockHeight];
      blockAt(blocks, x, y).set(blocks.data.slice(-16));
      expect(judged(input, blocks).firstFailures).toMatchObject([{ x, y, check: 'baseline' }]);
    },
  );
});

test('the counts of a large block leave out the texels past the edge', () => {
  const input = imageFrom('rgba8unorm', 7, 2, (x) => [10, 22, 30, x < 3 ? 100 : 255]);
  const blocks = { ...input, format: 'astc-12x10-unorm', data: solid('astc', [11, 20, 30, 255]) };
  expect(judged(input, blocks, 128).tally.counts).toMatchObject({
    squaredErrors: [14, 4 * 14, 0, 6 * 155 ** 2],
    translucent: 6,
    covered: 14,
  });
});
