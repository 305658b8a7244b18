import { describe, expect, test } from 'vitest';
import { describeVerification } from '../../../../cli/verify/text.ts';
import { createImage } from '../../../../core/texture.ts';
import { judgeBlocks } from '../../../../engine/run/verification/blocks.ts';
import { describeMismatches } from '../../../../core/verdict-text.ts';
import { withOracle } from '../../../../engine/run/verification/oracle-queue.ts';
import { verifyReport } from '../../../../engine/run/verification/report.ts';
import { blockPatternBytes } from '../../../../engine/verify/suite/block-patterns.ts';
import { blockAt } from '../../../../oracle/blocks/decode.ts';
import { repeated, voidExtent } from '../../../oracle/blocks/packing.ts';
import {
  execute,
  imageFrom,
  randomImage,
  sourceOf,
  threads,
  useBackends,
} from '../../../support/backends.ts';
import { rawOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const backends = useBackends();

const counted = ({ blocks }) => blocks.map((level) => [level.blocks, level.failures]);

describe('verify', () => {
  const [raw, bytes] = rawOf(randomImage('rgba8unorm', 9, 10), 2);
  const job = { op: 'mips', backend: 'cpu', ...raw };

  test.for([{ format: 'bc7' }, { format: 'astc-4x4' }, { encode: 'uastc' }])(
    'judges the blocks of %j in each level and layer, in a job and alone',
    async (options) => {
      const { report } = await kiln.run({ ...job, ...options, verify: true }, [bytes]);
      const alone = await kiln.engine.verify({ ...job, ...options }, [bytes]);
      // prettier-ignore
      expect([report.verify.status, counted(report.verify as any)]).toEqual(['pass', [[12, 0], [2, 0], [2, 0], [2, 0]]]);
      expect(alone).toMatchObject(report.verify);
      expect(describeVerification(alone, String)[0]).toMatch(/blocks +failures$/);
    },
  );

  test('gives a digest that changes with the blocks', async () => {
    const digestOf = async (format) => (await kiln.engine.verify({ ...job, format }, [bytes])).digest;
    expect(new Set(await Promise.all(['rgba8unorm', 'bc3', 'bc7'].map(digestOf))).size).toBe(3);
  });

  test('judges the faces that an environment map is assembled into', async () => {
    const [sky, texels] = rawOf(randomImage('rgba16float', 16, 8));
    const options = { op: 'envmap', format: 'bc6h-rgb-ufloat', faceSize: 8, levels: 2, ...sky };
    const report = await kiln.engine.verify({ ...options, backend: 'cpu' }, [texels]);
    // prettier-ignore
    expect([report.status, counted(report as any)]).toEqual(['pass', [[24, 0], [6, 0]]]);
  });
});

describe('a damaged result', () => {
  // Tall enough for two strips.
  const size = { width: 510, height: 138 };
  const data = blockPatternBytes('rgba8unorm', { ...size, layers: 1 }, 'ramps', true);
  const image = { format: 'rgba8unorm', ...size, data };
  const step = {
    kind: 'encode',
    inputs: [sourceOf(image)],
    format: 'bc7-rgba-unorm',
    effort: 'fast',
    ...size,
  } as any;

  /** The report on two layers, of which the second is damaged. */
  async function reportAfter(damage) {
    const layers = [await execute(backends.cpu, [step], image), await execute(backends.cpu, [step], image)];
    damage(layers[1]);
    const encoded = layers.map(({ results: [blocks], countsByStep }) => ({
      input: image,
      blocks,
      reported: countsByStep.get(step),
    })) as any;
    const { verdicts } = await withOracle(threads, undefined, (queue) =>
      judgeBlocks([step], [encoded], queue),
    );
    return verifyReport([], { blocks: verdicts });
  }

  test('fails at the block, and in the counts', async () => {
    const report: any = await reportAfter(({ results: [blocks] }) => blockAt(blocks, 508, 136).fill(0));
    expect(report).toMatchObject({ status: 'fail', blocks: [{ blocks: 2 * 128 * 35 }] });
    expect(report.blocks[0].firstFailures.at(-1)).toMatchObject({ layer: 1, check: 'counts' });
    const line = 'level 0, layer 1, block at (508, 136): every alpha is 0 or 255, but 255 decodes as 0';
    expect(describeMismatches(report)).toContain(`checks of the blocks, first at ${line}`);
    expect(describeVerification({ ...report, options: {}, alternatives: [] }, String)).toContain(line);
  });

  test('fails where a sum is off by one', async () => {
    const report = await reportAfter(({ countsByStep }) => countsByStep.get(step).squaredErrors[2]++);
    expect(report.status).toBe('fail');
    expect(describeMismatches(report)).toMatch(
      /^in 1 check of .* level 0, layer 1: the squared error of B is/,
    );
  });
});

test('strips are cut between rows of blocks of any height', async () => {
  // Each row of blocks has a grey of its own, and the texels are one code redder.
  const size = { width: 510, height: 138 };
  const greyAt = (y) => Math.floor(y / 5);
  const input = imageFrom('rgba8unorm', 510, 138, (_, y) => [greyAt(y) + 1, greyAt(y), greyAt(y), 255]);
  const blocks = createImage({ format: 'astc-6x5-unorm', ...size });
  for (let y = 0; y < size.height; y += 5) {
    const block = voidExtent([...repeated(257 * greyAt(y), 3), 0xffff]);
    for (let x = 0; x < size.width; x += 6) blockAt(blocks, x, y).set(block);
  }
  const step = { kind: 'encode', inputs: [sourceOf(input)], format: blocks.format, ...size } as any;
  const { levels } = await withOracle(threads, undefined, (queue) =>
    judgeBlocks([step], [[{ input, blocks }]], queue),
  );
  expect(levels[0].counts.squaredErrors).toEqual([510 * 138, 0, 0, 0]);
});
