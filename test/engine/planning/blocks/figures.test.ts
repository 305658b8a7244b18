import { expect, test } from 'vitest';
import { noise } from '../../../../fixtures/content.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { texelsOf } from '../../../support/backends.ts';
import { transcodedByKtx } from '../../../support/block-decoders.ts';
import { decodedLevels, imagesOf } from '../../../support/compressed.ts';
import { pngOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const mips = (job, input) => kiln.run({ op: 'mips', ...job }, [input]);
const soft = encodePng({ width: 16, height: 16, samples: noise(16, 16) });
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

const bumps = pngOf(
  16,
  Array.from({ length: 256 }, (_, at) => {
    const [x, y] = [0.6 * Math.sin(at % 16), 0.5 * Math.cos(1.3 * (at >> 4))];
    return [...[x, y, Math.sqrt(1 - x * x - y * y)].map((value) => Math.round(127.5 * (value + 1))), 255];
  }),
);

function uastcLevels(result) {
  return result.report.levels.map((size, level) =>
    texelsOf({ ...size, format: 'rgba8unorm', data: new Uint8Array(transcodedByKtx(result.bytes(), level)) }),
  );
}

test("the PSNR of a BC1 cut-out is that of its opaque texels' colour", async () => {
  const job = { alphaCutoff: 0.5, levels: 1 };
  const result = await mips({ ...job, format: 'bc1' }, soft);
  const [[decoded], plain] = [decodedLevels(result), texelsOf(imagesOf(await mips(job, soft))[0])];
  const errors = decoded.flatMap((texel, at) =>
    texel[3] ? [0, 1, 2].map((c) => (texel[c] - plain[at][c]) ** 2) : [],
  );
  expect(result.report.figures.psnrChannels).toBe('rgb');
  expect(result.report.figures.psnr).toBeCloseTo(10 * Math.log10(255 ** 2 / mean(errors)), 2);
});

test('the coverage of UASTC is that of its decoded blocks', async () => {
  const result = await mips({ encode: 'uastc', alphaCutoff: 0.5 }, soft);
  const shares = uastcLevels(result).map((texels) => mean(texels.map((texel) => Number(texel[3] >= 128))));
  expect(result.report.figures.coverage).toEqual(shares);
});

test('coverage is listed by level of the chain, and over all layers', async () => {
  const job = { op: 'mips', alphaCutoff: 0.5, onlyLevel: 2 };
  const [plain, blocks] = [
    await kiln.run(job, [soft, bumps]),
    await kiln.run({ ...job, format: 'bc7' }, [soft, bumps]),
  ];
  expect(blocks.report.figures.coverage).toEqual([null, null, plain.report.figures.coverage[2], null, null]);
});

test.each([
  [{ format: 'bc5' }, 'rg8unorm', [0, 1]],
  [{ format: 'bc5s' }, 'rg8snorm', [0, 1]],
  [{ format: 'bc7' }, 'rgba8unorm', [0, 1, 2]],
  [{ format: 'bc1' }, 'rgba8unorm', [0, 1, 2]],
  [{ format: 'bc3', swizzle: 'rrrg' }, 'rgba8unorm', [0, 3]],
  [{ format: 'bc7', swizzle: 'rg01' }, 'rgba8unorm', [0, 1]],
  [{ encode: 'uastc' }, 'rgba8unorm', [0, 1, 2]],
])('the angles of %j are those of the decoded normals', async (job, format, channels) => {
  const result = await mips({ role: 'normal', ...job }, bumps);
  const plain = await mips({ role: 'normal', ...job, format, encode: undefined }, bumps);
  const unit = (texel) => {
    const [x, y, z = Math.sqrt(Math.max(1 - x * x - y * y, 0))] = channels.map((c) =>
      format === 'rg8snorm' ? texel[c] / 127 : texel[c] / 127.5 - 1,
    );
    return [x, y, z].map((value) => value / Math.hypot(x, y, z));
  };
  const exact = imagesOf(plain).flatMap(texelsOf).map(unit);
  const decoded = ('encode' in job ? uastcLevels(result) : decodedLevels(result)).flat().map(unit);
  const chords = decoded.map((vector, at) => Math.hypot(...vector.map((value, c) => value - exact[at][c])));
  const angles = chords.map((chord) => (360 / Math.PI) * Math.asin(chord / 2));
  expect(result.report.figures.meanAngleError).toBeCloseTo(mean(angles), 1);
  expect(result.report.figures.maxAngleError).toBeCloseTo(Math.max(...angles), 1);
});

test('pack finds the normals where the step before it stored them', async () => {
  const step = { op: 'mips', role: 'normal', swizzle: 'rrrg' };
  const piped = await kiln.run({ op: 'pipeline', steps: [step, { op: 'pack' }], format: 'bc3' }, [bumps]);
  const { meanAngleError, maxAngleError } = (await mips({ ...step, format: 'bc3' }, bumps)).report.figures;
  expect(meanAngleError).toBeGreaterThan(0);
  expect(piped.report.figures).toMatchObject({ meanAngleError, maxAngleError });
});

test.each([
  { format: 'bc7', role: 'data' },
  { format: 'bc1', role: 'normal', swizzle: 'rrrg' },
  { format: 'bc6h', role: 'normal' },
])('%j has no angles', async (job) => {
  expect(Object.keys((await mips(job, bumps)).report.figures)).toEqual([
    'psnr',
    'psnrByLevel',
    'psnrChannels',
  ]);
});
