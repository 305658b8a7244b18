import sharp from 'sharp';
import { expect, test } from 'vitest';
import { pngOf, useEngine } from '../../support/engine.ts';

const kiln = useEngine();
const mips = (job, ...inputs) => kiln.texture({ op: 'mips', backend: 'cpu', levels: 1, ...job }, ...inputs);
const reds = ({ texels }) => texels(0).map(([red]) => red);
const picture = pngOf(2, [[1], [2], [3], [4]], { colorType: 'grey' });
const bottomUp = async () => (await mips({ flipY: true }, picture)).result.bytes();

test('combine lines up inputs of different row orders', async () => {
  const { texels } = await mips({ combine: '0.r,1.r' }, picture, await bottomUp());
  expect(texels(0)).toEqual([1, 2, 3, 4].map((value) => [value, value, 0, 255]));
});

test('faces that are stored bottom row first are turned, since a cube cannot say so', async () => {
  const faces = Array(6).fill(await bottomUp());
  expect(reds(await mips({ cube: true }, ...faces))).toEqual([1, 2, 3, 4]);
});

test('orient=exif refuses layers of different orientations', async () => {
  const layers = await Promise.all(
    [1, 3].map((orientation) => sharp(picture).withMetadata({ orientation }).png().toBuffer()),
  );
  await expect(mips({ orient: 'exif' }, ...layers)).rejects.toThrow(/EXIF orientations 1 and 3/);
});

test('a normalMap has one layer, or as many as the input', async () => {
  const normalMap = (await mips({ role: 'data' }, picture, picture)).result.bytes();
  const job = { op: 'mips', roughness: 'g' };
  await expect(kiln.run(job, Array(3).fill(picture), { parts: { normalMap } })).rejects.toThrow(
    /has 2 layers, and the input has 3/,
  );
});
