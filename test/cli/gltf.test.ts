import { expect, test } from 'vitest';
import { bytesOf } from '../../assets/gltf/model.ts';
import { readModel } from '../../assets/gltf/read-model.ts';
import { PRESETS } from '../../core/presets.ts';
import { ETC1S_QUALITY } from '../../core/steps/blocks.ts';
import { transcodedByKtx } from '../support/block-decoders.ts';
import { faultsOf, paint, quadModel } from '../support/gltf.ts';
import { validKtx2 } from '../support/ktx.ts';
import { workspace } from './built-cli.ts';

const LEAF = paint(16, 16, (x, y) => [30, 160, 60, (x + y) % 5 < 2 ? 255 : 0]);
const FLAT_NORMALS = paint(10, 6, () => [128, 128, 255, 255]);

/** Never fetched. */
const REMOTE = 'https://example.invalid/wool.png';

const leaf = quadModel((material, texture) => {
  const color = texture(LEAF);
  material.setAlphaMode('MASK').setAlphaCutoff(0.4).setBaseColorTexture(color).setOcclusionTexture(color);
  material.setNormalTexture(texture(FLAT_NORMALS)).setExtras({ artist: 'kept' });
});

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

test.for([
  ['--preset web', '--preset web-small makes'],
  ['--preset web-small', '--encode etc1s, a lower'],
  ['--encode etc1s', 'a lower --quality'],
])('a download that grew with %s is given a remedy that is left to try', async ([flags, remedy]) => {
  const { stdout } = await workspace({ 'in.glb': await leaf.glb() }).run(`gltf in.glb -o out.glb ${flags}`);
  expect(stdout).toContain(`times; ${remedy}`);
});

test.for(['out.glb', 'out.gltf'])(
  'with --fallback, %s is valid and works without the extension',
  async (name) => {
    const folder = workspace({ 'in.glb': await leaf.glb() });
    const { stdout } = await folder.run(`gltf in.glb -o ${name} --fallback --strict`);
    expect(stdout).toMatch(
      /the download grew from [\d,]+ to [\d,]+ bytes.*--fallback.*\n.*3 images compressed\n$/,
    );
    expect(await faultsOf(folder, name)).toEqual([]);
    const { json, images } = await readModel(folder.path(name));
    expect([json.extensionsUsed, json.extensionsRequired]).toEqual([['KHR_texture_basisu'], undefined]);
    const [{ occlusionTexture, normalTexture }] = json.materials;
    const offered = [occlusionTexture, normalTexture].map(({ index }) => {
      const { source, extensions } = json.textures[index];
      return [
        Buffer.from(images[source]),
        validKtx2(images[extensions.KHR_texture_basisu['source']]).pixelWidth,
      ];
    });
    expect(offered).toEqual([
      [LEAF, 16],
      [FLAT_NORMALS, 12],
    ]);
  },
);

test('a preset chooses by slot, and an option for a slot wins over it', async () => {
  const folder = workspace({ 'in.glb': await leaf.glb() });
  const { stdout } = await folder.run('gltf in.glb -o out.glb --preset web-small --quality normal=90 --json');
  const chosen = JSON.parse(stdout).images.map(({ slots, options }) => [
    slots[0],
    [options.encode, options.quality],
  ]);
  expect(Object.fromEntries(chosen)).toEqual({
    baseColorTexture: ['etc1s', ETC1S_QUALITY],
    occlusionTexture: ['uastc', PRESETS['web-small'].data.quality],
    normalTexture: ['uastc', 90],
  });
  for (const image of (await readModel(folder.path('out.glb'))).images) validKtx2(image, { gltf: true });
});

test('--effort applies to every image', async () => {
  const folder = workspace({ 'in.glb': await leaf.glb() });
  const { images } = JSON.parse((await folder.run('gltf in.glb -o out.glb --effort fast --json')).stdout);
  expect(images.map(({ recipe, options }) => [recipe.split('+').at(-1), options.effort])).toEqual(
    Array.from({ length: 3 }, () => ['uastc/1', 'fast']),
  );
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
    expect(stdout).toMatch(
      /^image .*\n( +\d +8×\d +UASTC .*\n){3}total .*\nthe download grew .*--preset web-small.*\nout/,
    );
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
  ['remote.gltf -o out.glb', 1, /names a URL for a buffer/],
  ['spoilt.glb -o out.glb', 1, /image 0: /],
] as const)('gltf %s fails, and writes nothing', async ([line, status, message]) => {
  const glb = await leaf.glb();
  const folder = workspace({
    'in.glb': glb,
    'leaf.png': LEAF,
    'cut.glb': glb.subarray(0, 900),
    'lonely.gltf': JSON.stringify((await leaf.gltf()).json),
    'remote.gltf': JSON.stringify({ asset: { version: '2.0' }, buffers: [{ uri: REMOTE, byteLength: 4 }] }),
    'spoilt.glb': await quadModel((material, texture) =>
      material.setEmissiveTexture(texture(LEAF.subarray(0, 60))),
    ).glb(),
  });
  const before = folder.list();
  expect(await folder.run(`gltf ${line}`)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(folder.list()).toEqual(before);
});

const PALETTE = paint(8, 8, (x, y) => [(73 * x + 151 * y) % 256, 32 * y, (x * y * 37) % 256, 255]);

test('a palette with NEAREST filters keeps its bytes, and fails strict unless that is allowed', async () => {
  const palette = quadModel((material, texture) =>
    material
      .setBaseColorTexture(texture(PALETTE))
      .getBaseColorTextureInfo()
      .setMagFilter(9728)
      .setMinFilter(9728),
  );
  const folder = workspace({ 'in.glb': await palette.glb() });
  expect(await folder.run('gltf in.glb -o out.glb --strict')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/texture-kept.*NEAREST/),
  });
  const { status, stdout } = await folder.run('gltf in.glb -o out.glb --strict --allow texture-kept');
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^image 0: kept with texture .*\nout.glb: 0 images compressed, 1 kept\n$/),
  ]);
  const { json, images } = await readModel(folder.path('out.glb'));
  expect([Buffer.from(images[0]), json.extensionsUsed]).toEqual([PALETTE, undefined]);
});

test('a model that has Basis images already is kept, says so, and passes strict', async () => {
  const folder = workspace({ 'in.glb': await leaf.glb() });
  await folder.run('gltf in.glb -o once.glb');
  const { status, stdout, stderr } = await folder.run('gltf once.glb -o twice.glb --strict');
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(
    /^(image \d: kept with texture .*Basis Universal image already\n){3}twice.glb: 0 images compressed, 3 kept\n$/,
  );
  expect(folder.read('twice.glb')).toEqual(folder.read('once.glb'));
});

test.for(['out.gltf', 'out.glb'])('every image of %s is reported as compressed or as kept', async (name) => {
  const model = {
    asset: { version: '2.0' },
    images: ['100%_wool.png', REMOTE, 'a.png', 'a.png', 'a.png', 'a.png', 'a.png'].map((uri) => ({ uri })),
    textures: [
      { source: 0 },
      { source: 1 },
      { source: 2 },
      { source: 3, extensions: { EXT_texture_webp: { source: 4 } } },
    ],
    materials: [
      { emissiveTexture: { index: 0 }, occlusionTexture: { index: 1 } },
      { emissiveTexture: { index: 3 }, extensions: { ACME_toon: { rampTexture: { index: 2 } } } },
    ],
    extensions: { VRMC_vrm: { meta: { thumbnailImage: 5 } } },
  };
  const folder = workspace({ 'in.gltf': JSON.stringify(model), '100%_wool.png': LEAF, 'a.png': LEAF });
  const { images, kept, warnings } = JSON.parse((await folder.run(`gltf in.gltf -o ${name} --json`)).stdout);
  expect(images).toMatchObject([{ image: 0 }]);
  expect(kept).toMatchObject(
    ['URL', 'ACME_toon', '2 images', '2 images', 'an extension names it', 'no texture uses it'].map(
      (reason, index) => ({ image: index + 1, reason: expect.stringContaining(reason) }),
    ),
  );
  expect(warnings.map(({ code }) => code)).toEqual(Array(3).fill('texture-kept'));
  expect((await readModel(folder.path(name))).json.images[1]).toEqual({ uri: REMOTE });
});
