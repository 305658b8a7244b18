import { NodeIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { checkMovable, modelFiles } from '../../../assets/gltf/files.ts';

const asset = { version: '2.0' };

test("buffers are joined, and meshopt's ranges move with them", async () => {
  const fallback = { byteLength: 64, extensions: { EXT_meshopt_compression: { fallback: true } } };
  const json = {
    asset,
    buffers: [{ uri: 'a.bin', byteLength: 5 }, { uri: 'b.bin', byteLength: 8 }, fallback],
    bufferViews: [
      { buffer: 0, byteLength: 5 },
      {
        buffer: 2,
        byteLength: 64,
        extensions: { EXT_meshopt_compression: { buffer: 1, byteOffset: 4, byteLength: 3 } },
      },
    ],
  };
  const buffers = [Uint8Array.of(1, 2, 3, 4, 5), Uint8Array.of(0, 0, 0, 0, 7, 8, 9, 0), undefined];
  const [{ chunks }] = modelFiles({ json, buffers, images: [] }, 'out.glb');
  const written = await new NodeIO().binaryToJSON(new Uint8Array(Buffer.concat(chunks)));
  expect(written.json.buffers).toEqual([{ byteLength: 15 }, fallback]);
  expect(written.json.bufferViews[1]).toEqual({
    buffer: 1,
    byteLength: 64,
    extensions: { EXT_meshopt_compression: { buffer: 0, byteOffset: 12, byteLength: 3 } },
  });
  expect([...Object.values(written.resources)[0]]).toEqual([1, 2, 3, 4, 5, 0, 0, 0, 0, 0, 0, 0, 7, 8, 9, 0]);
});

test.for([
  [{ ACME_blob: { buffer: 0, byteOffset: 8 } }, /ACME_blob depends on the layout of a buffer/],
  [{ EXT_lights_ies: { lights: [{ uri: 'lamp.ies' }] } }, /names the file lamp.ies/],
] as const)('%j cannot be moved', ([extensions, message]) => {
  expect(() => checkMovable({ json: { asset, extensions }, buffers: [], images: [] })).toThrow(message);
});
