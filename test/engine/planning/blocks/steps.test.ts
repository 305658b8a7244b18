// What stays exact in a job's blocks.

import { describe, expect, test } from 'vitest';
import { EFFORTS } from '../../../../core/steps/blocks.ts';
import { noise } from '../../../../fixtures/content.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { texelsOf } from '../../../support/backends.ts';
import { decodedLevels, imagesOf } from '../../../support/compressed.ts';
import { pngOf, useEngine } from '../../../support/engine.ts';
import { validKtx2 } from '../../../support/ktx.ts';

const kiln = useEngine();
const mips = (job, input) => kiln.run({ op: 'mips', ...job }, [input]);
const codes = ({ report }) => report.warnings.map(({ code }) => code);
const alphasOf = (texels) => texels.map((texel) => texel[3]);

function noisy(side, alphaOf) {
  const samples = noise(side, side).map((code, at) => (at % 4 === 3 ? alphaOf(code) : code));
  return encodePng({ width: side, height: side, samples });
}

const opaque = noisy(64, () => 255);
const cutOut = noisy(32, (code) => (code < 100 ? 0 : 255));
const soft = noisy(32, (code) => code);

describe.each(EFFORTS)('at effort=%s', (effort) => {
  test.each(['bc1', 'bc3', 'bc7'])('opaque noise decodes from %s with alpha 255', async (format) => {
    const levels = decodedLevels(await mips({ format, effort }, opaque));
    expect(new Set(alphasOf(levels.flat()))).toEqual(new Set([255]));
  });

  test.each(['bc3', 'bc7'])('a cut-out keeps its alphas of 0 and 255 in %s', async (format) => {
    const [decoded] = decodedLevels(await mips({ format, effort }, cutOut));
    const [plain] = imagesOf(await mips({}, cutOut));
    expect(alphasOf(decoded)).toEqual(alphasOf(texelsOf(plain)));
  });

  test.each([
    ['bc1', 0.5],
    ['bc3', 0.3],
    ['bc7', 0.2],
    ['bc7', 1],
  ])(
    'in %s no texel crosses alphaCutoff=%d, and the report has the coverage',
    async (format, alphaCutoff) => {
      const [result, plain] = [
        await mips({ format, effort, alphaCutoff }, soft),
        await mips({ alphaCutoff }, soft),
      ];
      const passing = (texels) => alphasOf(texels).map((alpha) => alpha / 255 >= alphaCutoff);
      expect(decodedLevels(result).map(passing)).toEqual(imagesOf(plain).map(texelsOf).map(passing));
      expect([result.report.figures.coverage, codes(result)]).toEqual([plain.report.figures.coverage, []]);
    },
  );

  test.each(['bc4', 'bc5', 'bc7'])('every flat grey is exact in %s', async (format) => {
    const texels = Array.from({ length: 16 * 256 }, (_, at) => [at >> 4, at >> 4, at >> 4, 255]);
    const result = await mips({ format, effort, role: 'data', levels: 1 }, pngOf(4, texels));
    const [decoded] = decodedLevels(result);
    expect(decoded).toEqual(texels.map((texel) => texel.slice(0, decoded[0].length)));
    expect(result.report.figures.psnr).toBeNull();
  });

  // BC1's points between endpoints of 5 bits lie at most 3 codes apart.
  test.each(['bc1', 'bc3'])('every flat grey is within a code in %s', async (format) => {
    const texels = Array.from({ length: 16 * 256 }, (_, at) => [at >> 4, at >> 4, at >> 4, 255]);
    const [decoded] = decodedLevels(await mips({ format, effort, levels: 1 }, pngOf(4, texels)));
    const errors = decoded.flatMap((texel, at) => texel.map((code, c) => Math.abs(code - texels[at][c])));
    expect(Math.max(...errors)).toBe(1);
  });
});

describe('BC1 with alphaCutoff', () => {
  const job = { format: 'bc1', alphaCutoff: 0.5 };

  test.each([{ format: 'bc1-rgb-unorm-srgb' }, { alphaCutoff: 0 }])(
    'stays opaque with %j, and says so',
    async (other) => {
      const result = await mips({ ...job, ...other }, soft);
      const asRgba = {
        ...result,
        bytes: () => result.bytes(),
        report: { ...result.report, format: 'bc1-rgba-unorm' },
      };
      expect(new Set(alphasOf(decodedLevels(asRgba).flat()))).toEqual(new Set([255]));
      expect([result.report.figures.coverage, codes(result)]).toEqual([Array(6).fill(1), ['alpha-dropped']]);
    },
  );

  test('premultiplied output has the same blocks: a texel that became opaque is not darkened', async () => {
    const [straight, multiplied] = [
      await mips(job, soft),
      await mips({ ...job, outputAlpha: 'premultiplied' }, soft),
    ];
    expect(imagesOf(multiplied)).toEqual(imagesOf(straight));
    expect(validKtx2(multiplied.bytes()).dataFormatDescriptor[0].flags).toBe(1);
  });

  test('pack takes the cutoff of the step before it', async () => {
    const steps = [{ op: 'mips', alphaCutoff: '0.5' }, { op: 'pack' }];
    const [piped, direct] = [
      await kiln.run({ op: 'pipeline', steps, format: 'bc1' }, [soft]),
      await mips(job, soft),
    ];
    expect(imagesOf(piped)).toEqual(imagesOf(direct));
    expect([piped.report.figures.coverage, codes(piped)]).toEqual([direct.report.figures.coverage, []]);
  });
});
