// The corpus's PNG material sets as one model, through the command and into three.js.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readModel } from '../../assets/gltf/read-model.ts';
import { workspace } from '../cli/built-cli.ts';
import { CORPUS, hasCorpus } from '../support/corpus.ts';
import { faultsOf, quadModel } from '../support/gltf.ts';
import { validKtx2 } from '../support/ktx.ts';
import { RENDERERS, useThree } from './three-driver.ts';

const three = useThree();
const SIDE = 192;
const picture = (name) => readFileSync(join(CORPUS, 'pbr', `${name}.png`));

const helmet = (part) => (material, texture) => {
  const map = (name) => texture(picture(`flighthelmet/FlightHelmet_Materials_${part}Mat_${name}`));
  const packed = map('OcclusionRoughMetal');
  material.setBaseColorTexture(map('BaseColor')).setNormalTexture(map('Normal'));
  material.setOcclusionTexture(packed).setMetallicRoughnessTexture(packed);
};

function decal(material, texture) {
  material.setAlphaMode('BLEND').setMetallicFactor(0);
  material.setBaseColorTexture(texture(picture('khronos/ldr-rgba-base')));
  material.setOcclusionTexture(texture(picture('khronos/ldr-l-occlusion')));
}

const MATERIALS = [helmet('LeatherParts'), helmet('GlassPlastic'), decal];

/** For each material, the codes of its strip of a picture. */
function strips(pixels) {
  const stripAt = (at) => Math.floor(((at % SIDE) * MATERIALS.length) / SIDE);
  return MATERIALS.map((_, strip) => pixels.filter((_pixel, at) => stripAt(at) === strip).flat());
}

function psnr(codes, others) {
  const error = codes.reduce((sum, code, at) => sum + (code - others[at]) ** 2, 0) / codes.length;
  return 10 * Math.log10(255 ** 2 / error);
}

test.skipIf(!hasCorpus)(
  'with web-small the model is smaller than it came, is valid, and is drawn as the original is',
  { timeout: 600_000 },
  async () => {
    const folder = workspace({ 'in.glb': await quadModel(...MATERIALS).glb() });
    const { status, stdout, stderr } = await folder.run(
      'gltf in.glb -o out.glb --preset web-small --strict --json',
    );
    expect([status, stderr]).toEqual([0, '']);
    const { images, kept } = JSON.parse(stdout);
    expect([images.length, kept]).toEqual([8, []]);
    expect(folder.read('out.glb').length).toBeLessThan(folder.read('in.glb').length);

    expect(await faultsOf(folder, 'out.glb')).toEqual([]);
    for (const image of (await readModel(folder.path('out.glb'))).images) validKtx2(image, { gltf: true });

    // A strip may differ from the original's by what its worst map lost in the level that is drawn, and by no more.
    const drawnPsnr = images.map(
      ({ levels, figures }) =>
        figures.psnrByLevel[levels.findIndex(({ width }) => width === SIDE / MATERIALS.length)],
    );
    const floors = [0, 3, 6].map((first) => Math.min(...drawnPsnr.slice(first, first + 3)));
    for (const renderer of RENDERERS) {
      const draw = async (name) =>
        strips(await three.draw({ renderer }, 'model', folder.read(name), SIDE, { lit: true }));
      const [before, after] = [await draw('in.glb'), await draw('out.glb')];
      for (const [strip, codes] of before.entries()) {
        // A black or flat strip would agree with anything like it.
        expect(new Set(codes).size).toBeGreaterThan(64);
        expect(psnr(codes, after[strip]), `${renderer}, material ${strip}`).toBeGreaterThan(floors[strip]);
      }
    }
  },
);
