import { expect, test } from 'vitest';
import { readModel } from '../../../assets/gltf/model.ts';
import { workspace } from '../../cli/built-cli.ts';

test.each(['1.0', 1])('a model of glTF %j is refused for its version', async (version) => {
  const json = { asset: { version }, buffers: { box: { uri: 'box.bin' } } };
  const { path } = workspace({ 'a.gltf': JSON.stringify(json) });
  await expect(readModel(path('a.gltf'))).rejects.toMatchObject({
    code: 'unsupported-file',
    message: `asset.version is ${version}, not 2.0; give a glTF 2.0 model`,
  });
});
