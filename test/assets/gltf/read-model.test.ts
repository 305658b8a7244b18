import { expect, test } from 'vitest';
import { readModel } from '../../../assets/gltf/read-model.ts';
import { workspace } from '../../cli/built-cli.ts';

test.each(['1.0', 1])('a model of glTF %j is refused for its version', async (version) => {
  const json = { asset: { version }, buffers: { box: { uri: 'box.bin' } } };
  const { path } = workspace({ 'a.gltf': JSON.stringify(json) });
  await expect(readModel(path('a.gltf'))).rejects.toMatchObject({
    code: 'unsupported-file',
    message: `asset.version is ${version}, not 2.0; give a glTF 2.0 model`,
  });
});

test.each([
  ['100%_wool.png', '100%_wool.png'],
  ['100%25_wool.png', '100%_wool.png'],
  ['100%_red%20wool.png', '100%_red wool.png'],
  ['50%beige.png', '50%beige.png'],
  ['a%20b.png', 'a%20b.png'],
  ['tile #2?.png', 'tile #2?.png'],
  ['caf%C3%A9.png?v=2', 'café.png'],
])('the URI %s of an image or a buffer finds the file %s', async (uri, name) => {
  const json = { asset: { version: '2.0' }, images: [{ uri }], buffers: [{ uri, byteLength: 1 }] };
  const { path } = workspace({ '5% off/a.gltf': JSON.stringify(json), [`5% off/${name}`]: 'x' });
  const { images, buffers } = await readModel(path('5% off/a.gltf'));
  expect([...images, ...buffers].map(String)).toEqual(['x', 'x']);
});

test('a URI is read as escaped where both files exist', async () => {
  const json = { asset: { version: '2.0' }, images: [{ uri: 'a%20b.png' }] };
  const { path } = workspace({
    'a.gltf': JSON.stringify(json),
    'a b.png': 'escaped',
    'a%20b.png': 'literal',
  });
  expect((await readModel(path('a.gltf'))).images.map(String)).toEqual(['escaped']);
});

test.each(['gltf', 'glb'])(
  'a .%s model in Latin-1 is refused, and one in UTF-8 keeps its names',
  async (type) => {
    const fileIn = (encoding) => {
      const json = Buffer.alloc(64, ' ');
      json.write('{"asset":{"version":"2.0"},"nodes":[{"name":"café"}]}', encoding);
      const header = Buffer.from(Uint32Array.of(0x46546c67, 2, 84, 64, 0x4e4f534a).buffer);
      return type === 'glb' ? Buffer.concat([header, json]) : json;
    };
    const { path } = workspace({ [`a.${type}`]: fileIn('latin1'), [`b.${type}`]: fileIn('utf8') });
    await expect(readModel(path(`a.${type}`))).rejects.toThrow('is not UTF-8');
    expect((await readModel(path(`b.${type}`))).json.nodes).toEqual([{ name: 'café' }]);
  },
);

test('null is read as an absent property, except in extras and extensions', async () => {
  const own = { extras: { note: null }, extensions: { ACME_physics: { mass: null } } };
  const json = {
    asset: { version: '2.0' },
    buffers: [{ uri: 'data:;base64,eA==', byteLength: 1 }],
    bufferViews: [{ buffer: 0, byteOffset: null, byteLength: 1, extensions: null }],
    images: [{ uri: null, bufferView: 0, ...own }],
    samplers: null,
  };
  const model = await readModel(workspace({ 'a.gltf': JSON.stringify(json) }).path('a.gltf'));
  expect([model.images.map(String), model.json.images]).toEqual([['x'], [{ bufferView: 0, ...own }]]);
});
