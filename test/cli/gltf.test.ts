import { validateBytes } from 'gltf-validator';
import { expect, test } from 'vitest';
import { bytesOf, readModel } from '../../assets/gltf/model.ts';
import { transcodedByKtx } from '../support/block-decoders.ts';
import { paint, quadModel } from '../support/gltf.ts';
import { validKtx2 } from '../support/ktx.ts';
import { workspace } from './built-cli.ts';

const LEAF = paint(16, 16, (x, y) => [30, 160, 60, (x + y) % 5 < 2 ? 255 : 0]);
const FLAT_NORMALS = paint(10, 6, () => [128, 128, 255, 255]);

const leaf = quadModel((material, texture) => {
  const color = texture(LEAF);
  material.setAlphaMode('MASK').setAlphaCutoff(0.4).setBaseColorTexture(color).setOcclusionTexture(color);
  material.setNormalTexture(texture(FLAT_NORMALS)).setExtras({ artist: 'kept' });
});

/** The validator has no support for KHR_texture_basisu, and warns twice of each image of it. */
const KTX2_UNKNOWN = /^VALUE_NOT_IN_LIST Invalid value 'image\/ktx2'|^IMAGE_UNRECOGNIZED_FORMAT/;

/** The Khronos validator's errors and warnings. */
async function faultsOf(folder, name) {
  const { issues } = await validateBytes(new Uint8Array(folder.read(name)), {
    externalResourceFunction: async (uri) => new Uint8Array(folder.read(decodeURIComponent(uri))),
  });
  expect(issues.numErrors).toBe(0);
  return issues.messages
    .filter(({ severity }) => severity < 2)
    .map(({ code, message }) => `${code} ${message}`)
    .filter((fault) => !KTX2_UNKNOWN.test(fault));
}

test('a .glb gets a chain for each use of an image, keeps its meshes, and is valid', async () => {
  const folder = workspace({ 'in.glb': await leaf.glb() });
  const { status, stdout, stderr } = await folder.run('gltf in.glb -o out.glb --json --verify');
  expect([status, stderr, folder.list()]).toEqual([0, '', ['in.glb', 'out.glb']]);
  expect(await faultsOf(folder, 'out.glb')).toEqual([]);

  const [before, after] = await Promise.all(
    ['in.glb', 'out.glb'].map((name) => readModel(folder.path(name))),
  );
  const { materials, textures, extensionsRequired } = after.json;
  const [material] = materials;
  const fileOf = ({ index }) => after.images[textures[index].extensions.KHR_texture_basisu['source']];
  const describe = (info) => {
    const {
      pixelWidth,
      pixelHeight,
      levels,
      dataFormatDescriptor: [dfd],
    } = validKtx2(fileOf(info));
    return [pixelWidth, pixelHeight, levels.length, dfd.transferFunction];
  };
  const color = material.pbrMetallicRoughness.baseColorTexture;
  expect([color, material.occlusionTexture, material.normalTexture].map(describe)).toEqual([
    [16, 16, 5, 2],
    [16, 16, 5, 1],
    [12, 8, 4, 1],
  ]);
  expect([...transcodedByKtx(fileOf(material.occlusionTexture)).subarray(0, 4)]).toEqual([30, 160, 60, 255]);
  expect(JSON.parse(stdout).images.find(({ slots }) => slots[0] === 'baseColorTexture')).toMatchObject({
    options: { alphaCutoff: 0.4 },
    verify: { status: 'pass' },
  });
  expect([extensionsRequired, material.extras]).toEqual([['KHR_texture_basisu'], { artist: 'kept' }]);
  const meshBytes = ({ json, buffers }) =>
    json.accessors.map(({ bufferView }) => [...bytesOf(buffers, json.bufferViews[bufferView])]);
  expect(meshBytes(after)).toEqual(meshBytes(before));
  expect(folder.read('out.glb').includes('IHDR')).toBe(false);
});

test.for(['out.gltf', 'out.glb'])(
  'a .gltf with an unknown extension becomes a valid %s that keeps it',
  async (name) => {
    const { json, resources } = await leaf.gltf();
    const extensions = { ACME_physics: { mass: 3, shape: { bufferView: 0 } } };
    const text = JSON.stringify({ ...json, extensions, extensionsUsed: ['ACME_physics'] });
    const files = Object.entries({ ...resources, 'in.gltf': text }).map(([file, bytes]) => [
      `from/${file}`,
      bytes,
    ]);
    const folder = workspace(Object.fromEntries(files));
    const { status, stdout } = await folder.run(`gltf from/in.gltf -o ${name} --size half --filter kaiser`);
    expect([status, stdout.split('\n').slice(-2)]).toEqual([0, [`${name}: 3 images compressed`, '']]);
    expect(stdout).toMatch(/^(image \d .*\n){3}out/);
    expect(await faultsOf(folder, name)).toEqual([]);
    const model = await readModel(folder.path(name));
    expect(model.json).toMatchObject({ extensions, extensionsUsed: ['ACME_physics', 'KHR_texture_basisu'] });
    expect(model.images.map((image) => validKtx2(image).pixelWidth)).toEqual([8, 8, 8]);
  },
);

test.for([
  ['in.glb -o in.glb', 2, /is the input/],
  ['in.glb -o out.obj', 2, /name a .glb or .gltf/],
  ['absent.glb -o out.glb', 1, /cannot read absent.glb/],
  ['leaf.png -o out.glb', 1, /not glTF[ -~]+\n$/],
  ['cut.glb -o out.glb', 1, /ends after 900 of/],
  ['lonely.gltf -o out.glb', 1, /which cannot be read/],
  ['spoilt.glb -o out.glb', 1, /image 0: /],
] as const)('gltf %s fails, and writes nothing', async ([line, status, message]) => {
  const glb = await leaf.glb();
  const folder = workspace({
    'in.glb': glb,
    'leaf.png': LEAF,
    'cut.glb': glb.subarray(0, 900),
    'lonely.gltf': JSON.stringify((await leaf.gltf()).json),
    'spoilt.glb': await quadModel((material, texture) =>
      material.setEmissiveTexture(texture(LEAF.subarray(0, 60))),
    ).glb(),
  });
  const before = folder.list();
  expect(await folder.run(`gltf ${line}`)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(folder.list()).toEqual(before);
});
