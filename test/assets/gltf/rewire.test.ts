import { expect, test } from 'vitest';
import { rewire } from '../../../assets/gltf/rewire.ts';

const BASISU = 'KHR_texture_basisu';
const ALREADY_BASIS = { image: 0, texture: 0, reason: 'it has a Basis Universal image already' };

function model(materials, rest = {}) {
  return {
    asset: { version: '2.0' },
    images: [{ uri: 'a.png' }],
    textures: [{ source: 0 }],
    materials,
    ...rest,
  };
}

const base = (material, alpha = 1) => ({
  ...material,
  pbrMetallicRoughness: { baseColorTexture: { index: 0 }, baseColorFactor: [1, 1, 1, alpha] },
});

test.for([
  [base({ alphaCutoff: 0.3 }), { role: 'color', alpha: 'opaque' }],
  [base({ alphaMode: 'BLEND' }), { role: 'color', alpha: 'weighted' }],
  [base({ alphaMode: 'MASK' }), { role: 'color', alpha: 'weighted', alphaCutoff: 0.5 }],
  [
    base({ alphaMode: 'MASK', alphaCutoff: 0.3 }, 0.5),
    { role: 'color', alpha: 'weighted', alphaCutoff: 0.6 },
  ],
  [base({ alphaMode: 'MASK' }, 0), { role: 'color', alpha: 'weighted' }],
  [base({ alphaMode: 'MASK', alphaCutoff: 0 }), { role: 'color', alpha: 'independent' }],
  [{ normalTexture: { index: 0 } }, { role: 'normal', alpha: 'opaque' }],
  [
    { extensions: { KHR_materials_specular: { specularTexture: { index: 0 } } } },
    { role: 'data', alpha: 'independent' },
  ],
])('the material gives the settings: %j', ([material, settings]) => {
  expect(rewire(model([material])).conversions[0].settings).toEqual({ ...settings, wrap: 'repeat,repeat' });
});

test('the sampler gives the wrap modes, and says whether there are levels', () => {
  const samplers = [{ wrapS: 33071, wrapT: 33648, minFilter: 9729 }];
  const { conversions } = rewire(model([base({})], { samplers, textures: [{ source: 0, sampler: 0 }] }));
  expect(conversions[0].settings).toMatchObject({ wrap: 'clamp,mirror', levels: 1 });
});

test('an image in two roles is made twice, and once for slots that agree', () => {
  const [color, occlusion, rough] = [{ index: 0 }, { index: 0 }, { index: 0 }];
  const json = model([
    {
      emissiveTexture: color,
      occlusionTexture: occlusion,
      pbrMetallicRoughness: { metallicRoughnessTexture: rough },
    },
  ]);
  expect(rewire(json).conversions).toMatchObject([
    { source: 0, image: 0, slots: ['emissiveTexture'] },
    { source: 0, image: 1, slots: ['occlusionTexture', 'metallicRoughnessTexture'] },
  ]);
  expect([color.index, occlusion.index, rough.index]).toEqual([0, 1, 1]);
  expect(json.textures).toEqual([0, 1].map((source) => ({ extensions: { [BASISU]: { source } } })));
});

test('a texture that an unknown extension uses is left alone, and so is its image', () => {
  const toon = { extensions: { ACME_toon: { rampTexture: { index: 1 } } } };
  const json = model([base({}), toon], { textures: [{ source: 0 }, { source: 0 }] });
  const { conversions, warnings } = rewire(json);
  expect(conversions).toMatchObject([{ source: 0, image: 1 }]);
  expect(json.textures[1]).toEqual({ source: 0 });
  expect(warnings).toEqual([
    { code: 'texture-kept', message: expect.stringContaining('ACME_toon.rampTexture') },
  ]);
});

test('an image that an extension names keeps its place', () => {
  const json = model([base({})], { extensions: { VRMC_vrm: { meta: { thumbnailImage: 0 } } } });
  expect(rewire(json).conversions).toMatchObject([{ source: 0, image: 1 }]);
});

test('a WebP texture is converted, and its extension is no longer required', () => {
  const textures = [{ extensions: { EXT_texture_webp: { source: 0 } } }];
  const json = model([base({})], {
    textures,
    extensionsUsed: ['EXT_texture_webp'],
    extensionsRequired: ['EXT_texture_webp'],
  });
  expect(rewire(json).conversions).toHaveLength(1);
  expect(json).toMatchObject({ extensionsUsed: [BASISU], extensionsRequired: [BASISU] });
});

test('a model that is compressed already does not change', () => {
  const json = model([base({})], { textures: [{ extensions: { [BASISU]: { source: 0 } } }] });
  const before = structuredClone(json);
  expect([rewire(json), json]).toEqual([{ conversions: [], kept: [ALREADY_BASIS], warnings: [] }, before]);
});

test.for([
  [{ magFilter: 9728, minFilter: 9728 }, 0],
  [{ magFilter: 9728, minFilter: 9987 }, 0],
  [{ minFilter: 9984 }, 0],
  [{ magFilter: 9729, minFilter: 9728 }, 1],
] as const)('with the sampler %j, %i images are compressed', ([sampler, count]) => {
  const { conversions, warnings } = rewire(
    model([base({})], { samplers: [sampler], textures: [{ source: 0, sampler: 0 }] }),
  );
  expect([conversions.length, warnings.length]).toEqual([count, 1 - count]);
});

/** How many images are compressed, where a mesh takes these corners of one triangle of UVs. */
function compressedWith(order, primitive = {}, material = base({})) {
  const coordinates = Float32Array.of(0.1, 0.1, 0.9, 0.1, 0.9, 0.9);
  const buffers = [coordinates, Uint16Array.from(order)].map(({ buffer }) => new Uint8Array(buffer));
  const json = model([material], {
    bufferViews: buffers.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'VEC2', count: 3 },
      { bufferView: 1, componentType: 5123, type: 'SCALAR', count: 6 },
    ],
    meshes: [{ primitives: [{ attributes: { TEXCOORD_0: 0 }, indices: 1, material: 0, ...primitive }] }],
  });
  return rewire(json, { buffers, images: [] }).conversions.length;
}

test.for([
  ['each triangle on a point of its own', [0, 0, 0, 1, 1, 1], 0],
  ['all triangles on one point', [1, 1, 1, 1, 1, 1], 1],
  ['a triangle that spans texels', [0, 0, 0, 0, 1, 2], 1],
] as const)('a filtered texture with %s', ([, order, count]) => {
  expect(compressedWith(order)).toBe(count);
});

test("a palette is found through a material's variant, and through a transform's UV set", () => {
  const order = [0, 0, 0, 1, 1, 1];
  const extensions = { KHR_materials_variants: { mappings: [{ material: 0, variants: [0] }] } };
  expect(compressedWith(order, { material: undefined, extensions })).toBe(0);
  const baseColorTexture = { index: 0, extensions: { KHR_texture_transform: { texCoord: 1 } } };
  expect(
    compressedWith(order, { attributes: { TEXCOORD_1: 0 } }, { pbrMetallicRoughness: { baseColorTexture } }),
  ).toBe(0);
});

test("a Basis file is kept as a texture's plain source too", () => {
  const head = Buffer.from('ab4b5458203230bb0d0a1a0a00000000', 'hex');
  expect(rewire(model([base({})]), { buffers: [], images: [head] })).toEqual({
    conversions: [],
    kept: [ALREADY_BASIS],
    warnings: [],
  });
});
