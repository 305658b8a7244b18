import { expect, test } from 'vitest';
import { compressGltf } from '../../../assets/gltf/index.ts';
import { parseModel } from '../../../assets/gltf/parse-model.ts';
import { useEngine } from '../../support/engine.ts';
import { paint, quadModel } from '../../support/gltf.ts';

const kiln = useEngine();
const [WIDE, SMALL] = [16, 4].map((width) => paint(width, 8, (x, y) => [16 * x, 30 * y, 7, 255]));
const quad = quadModel((material, texture) => {
  const wide = texture(WIDE);
  material.setBaseColorTexture(wide).setOcclusionTexture(wide).setEmissiveTexture(texture(SMALL));
  material.getEmissiveTextureInfo().setMinFilter(9729);
});

test('the report has the bytes of each image, and counts a source once in its totals', async () => {
  const glb = await quad.glb();
  const result = await compressGltf(kiln.engine, glb);
  const { images, totals, download } = result.report;
  const written = await parseModel(result.bytes());
  const inSlot = (slot) => images.find(({ slots }) => slots.includes(slot));
  const [color, glow] = [inSlot('baseColorTexture'), inSlot('emissiveTexture')];
  // 16×8, 8×4, 4×2, 2×1 and 1×1 texels, which are 8, 2, 1, 1 and 1 blocks. The emissive sampler has no levels.
  expect([color.before, color.after, glow.before.gpuBytes, glow.after.gpuBytes]).toEqual([
    { fileBytes: WIDE.length, gpuBytes: 4 * 171 },
    { fileBytes: written.images[color.image].length, gpuBytes: 16 * 13 },
    4 * 32,
    16 * 2,
  ]);
  expect(totals).toEqual({
    before: { fileBytes: WIDE.length + SMALL.length, gpuBytes: 4 * (171 + 32) },
    after: { fileBytes: Buffer.concat(written.images).length, gpuBytes: 16 * (13 + 13 + 2) },
  });
  expect(download).toEqual({ before: glb.length, after: Buffer.concat([...result.chunks()]).length });
});

test('the files of a .gltf come from readResource', async () => {
  const { json, resources } = await quad.gltf();
  const text = Buffer.from(JSON.stringify(json));
  await expect(compressGltf(kiln.engine, text)).rejects.toThrow('which was not given');
  const { report } = await compressGltf(
    kiln.engine,
    text,
    {},
    { readResource: async (uri) => resources[uri] },
  );
  expect(report.download.before).toBe(Buffer.concat([text, ...Object.values(resources)]).length);
});

test('encode=none keeps the images of its slots, without a warning', async () => {
  const options = { encode: { default: 'none', emissiveTexture: 'uastc' }, strict: true } as const;
  const result = await compressGltf(kiln.engine, await quad.glb(), options);
  const { images, kept } = result.report;
  expect([images, kept]).toMatchObject([
    [{ slots: ['emissiveTexture'] }],
    [{ reason: 'encode is none for its slot' }],
  ]);
  expect(Buffer.from((await parseModel(result.bytes())).images[kept[0].image])).toEqual(WIDE);
});

test('a signal ends the work with its own reason', async () => {
  const reason = new Error('enough');
  const run = compressGltf(kiln.engine, await quad.glb(), {}, { signal: AbortSignal.abort(reason) });
  await expect(run).rejects.toBe(reason);
});
