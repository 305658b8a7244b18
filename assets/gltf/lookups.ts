// Textures whose texels are picked one by one, such as palettes and pixel art. Compression would change their colours.

import type { GLTF } from '@gltf-transform/core';
import { bytesOf, groupedBy, type Model } from './model.ts';
import type { TextureUse } from './texture-uses.ts';

// OpenGL's values.
const NEAREST = 9728;
const NEAREST_MIPMAP_NEAREST = 9984;
const TRIANGLES = 4;
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };

/** A model's primitives share these. One with more triangles than its share is sampled evenly. */
const TRIANGLES_SEARCHED = 1 << 16;
const LEAST_SHARE = 16;

interface Elements {
  count: number;
  at: (element: number) => Buffer;
}

export function isUnfiltered({ magFilter, minFilter }: GLTF.ISampler = {}): boolean {
  const filter: number | undefined = magFilter ?? minFilter;
  return filter === NEAREST || filter === NEAREST_MIPMAP_NEAREST;
}

/** The bytes of an accessor's elements, if they lie plainly in a buffer. Compressed meshes are not looked into. */
function elementsOf(
  { json, buffers }: Model,
  index: number | undefined,
  components: number,
): Elements | undefined {
  const accessor = json.accessors?.[index ?? -1];
  const view = json.bufferViews?.[accessor?.bufferView ?? -1];
  if (!accessor || accessor.sparse || !view || !buffers[view.buffer]) return undefined;
  const { buffer, byteOffset, length } = bytesOf(buffers, view);
  const bytes = Buffer.from(buffer, byteOffset, length).subarray(accessor.byteOffset);
  const size = components * COMPONENT_BYTES[accessor.componentType];
  const stride = view.byteStride ?? size;
  if (!(stride >= size && (accessor.count - 1) * stride + size <= bytes.length)) return undefined;
  return {
    count: accessor.count,
    at: (element) => bytes.subarray(element * stride, element * stride + size),
  };
}

/** Where a primitive's triangles lie in the texture, if each of them lies on one point. */
function pointsOf(
  model: Model,
  { attributes, indices, mode = TRIANGLES }: GLTF.IMeshPrimitive,
  texCoord: number,
  share: number,
): string[] {
  const coordinates = elementsOf(model, attributes[`TEXCOORD_${texCoord}`], 2);
  const order = indices === undefined ? coordinates : elementsOf(model, indices, 1);
  if (mode !== TRIANGLES || !coordinates || !order) return [];
  const pointAt = (corner: number): string => {
    const index = order.at(corner);
    return coordinates.at(indices === undefined ? corner : index.readUIntLE(0, index.length)).toString('hex');
  };
  const points = new Set<string>();
  const stride = 3 * Math.ceil(order.count / 3 / share);
  for (let corner = 0; corner + 3 <= order.count; corner += stride) {
    const point = pointAt(corner);
    if (pointAt(corner + 1) !== point || pointAt(corner + 2) !== point) return [];
    points.add(point);
  }
  return [...points];
}

interface Variants {
  mappings?: { material: number }[];
}

function materialsOf({ material, extensions }: GLTF.IMeshPrimitive): (number | undefined)[] {
  const { mappings = [] } = (extensions?.KHR_materials_variants ?? {}) as Variants;
  return [material, ...mappings.map((mapping) => mapping.material)];
}

/** Tells whether a texture with these uses is a palette. One point is not enough: a mesh that was never unwrapped has that too. */
export function paletteTest(model: Model): (uses: TextureUse[]) => boolean {
  const drawn = (model.json.meshes ?? [])
    .flatMap(({ primitives }) => primitives)
    .flatMap((primitive) => materialsOf(primitive).map((material) => ({ primitive, material })));
  const drawnWith = groupedBy(drawn, ({ material }) => material);
  const share = Math.max(TRIANGLES_SEARCHED / drawn.length, LEAST_SHARE);
  return (uses) => {
    const points = uses.flatMap(({ info, material }) => {
      const texCoord = info.extensions?.KHR_texture_transform?.texCoord ?? info.texCoord ?? 0;
      return (drawnWith.get(material) ?? []).flatMap(({ primitive }) =>
        pointsOf(model, primitive, texCoord, share),
      );
    });
    return new Set(points).size > 1;
  };
}
