// What each texture is to the materials that use it, as the options of a mips job.

import type { GLTF } from '@gltf-transform/core';
import { itemAt, objectsIn, type JsonObject } from './model.ts';

export interface TextureSettings {
  role: 'color' | 'data' | 'normal';
  alpha?: 'weighted' | 'independent' | 'opaque';
  alphaCutoff?: number;
  /** For x and y. */
  wrap?: string;
  levels?: number;
}

export interface TextureUse {
  /** The material's reference to the texture. */
  info: { index: number; texCoord?: number; extensions?: { KHR_texture_transform?: { texCoord?: number } } };
  /** The index of that material. */
  material?: number;
  /** The name of that reference, such as `normalTexture`. */
  slot: string;
  /** Missing where we do not know what the reference means. */
  settings?: TextureSettings;
}

const COLOR: TextureSettings = { role: 'color', alpha: 'opaque' };
const DATA: TextureSettings = { role: 'data', alpha: 'opaque' };
const DATA_IN_ALPHA: TextureSettings = { role: 'data', alpha: 'independent' };
const NORMAL: TextureSettings = { role: 'normal', alpha: 'opaque' };

/** By the path from the material. A name is that of the factor whose alpha scales the texture's coverage. */
const SLOTS: Record<string, TextureSettings | string | undefined> = {
  'pbrMetallicRoughness.baseColorTexture': 'baseColorFactor',
  'pbrMetallicRoughness.metallicRoughnessTexture': DATA,
  normalTexture: NORMAL,
  occlusionTexture: DATA,
  emissiveTexture: COLOR,
  'KHR_materials_anisotropy.anisotropyTexture': DATA,
  'KHR_materials_clearcoat.clearcoatTexture': DATA,
  'KHR_materials_clearcoat.clearcoatRoughnessTexture': DATA,
  'KHR_materials_clearcoat.clearcoatNormalTexture': NORMAL,
  'KHR_materials_diffuse_transmission.diffuseTransmissionTexture': DATA_IN_ALPHA,
  'KHR_materials_diffuse_transmission.diffuseTransmissionColorTexture': COLOR,
  'KHR_materials_iridescence.iridescenceTexture': DATA,
  'KHR_materials_iridescence.iridescenceThicknessTexture': DATA,
  'KHR_materials_pbrSpecularGlossiness.diffuseTexture': 'diffuseFactor',
  'KHR_materials_pbrSpecularGlossiness.specularGlossinessTexture': { role: 'color', alpha: 'independent' },
  'KHR_materials_sheen.sheenColorTexture': COLOR,
  'KHR_materials_sheen.sheenRoughnessTexture': DATA_IN_ALPHA,
  'KHR_materials_specular.specularTexture': DATA_IN_ALPHA,
  'KHR_materials_specular.specularColorTexture': COLOR,
  'KHR_materials_transmission.transmissionTexture': DATA,
  'KHR_materials_volume.thicknessTexture': DATA,
};

export const SLOT_NAMES = Object.keys(SLOTS).map((path) => path.slice(path.indexOf('.') + 1));

// A sampler's values are OpenGL's.
const WRAPS: Record<number, string | undefined> = { 33071: 'clamp', 33648: 'mirror' };
const FILTERS_WITHOUT_MIPS: unknown[] = [9728, 9729];

/** A fragment is kept where the texture's alpha times the factor's reaches the material's cutoff. */
function coverageSettings({ alphaMode, alphaCutoff = 0.5 }: GLTF.IMaterial, factor = 1): TextureSettings {
  if (alphaMode === 'BLEND') return { role: 'color', alpha: 'weighted' };
  if (alphaMode !== 'MASK') return COLOR;
  const cutoff = alphaCutoff / factor;
  if (cutoff === 0) return { role: 'color', alpha: 'independent' };
  return { role: 'color', alpha: 'weighted', alphaCutoff: cutoff <= 1 ? cutoff : undefined };
}

function samplerSettings(json: GLTF.IGLTF, { sampler }: GLTF.ITexture): Partial<TextureSettings> {
  const { wrapS, wrapT, minFilter } = sampler === undefined ? {} : itemAt(json.samplers, sampler, 'sampler');
  return {
    wrap: [wrapS, wrapT].map((mode) => WRAPS[mode ?? 0] ?? 'repeat').join(),
    levels: FILTERS_WITHOUT_MIPS.includes(minFilter) ? 1 : undefined,
  };
}

function slotSettings(json: GLTF.IGLTF, [list, index, ...path]: string[]): TextureSettings | undefined {
  if (list !== 'materials') return undefined;
  const key = (path[0] === 'extensions' ? path.slice(1) : path).join('.');
  const slot = Object.hasOwn(SLOTS, key) ? SLOTS[key] : undefined;
  if (typeof slot !== 'string') return slot;
  const material = json.materials![Number(index)];
  const owner = path
    .slice(0, -1)
    .reduce((object, key) => object[key] as JsonObject, material as unknown as JsonObject);
  return coverageSettings(material, (owner[slot] as number[] | undefined)?.[3]);
}

/** Every reference to a texture: an object with an `index`, under a key that speaks of textures. */
export function textureUses(json: GLTF.IGLTF): TextureUse[] {
  const uses: TextureUse[] = [];
  for (const [object, path] of objectsIn(json, ({ index }) => typeof index === 'number')) {
    const info = object as TextureUse['info'];
    const own = slotSettings(json, path);
    const settings = own && {
      ...own,
      ...samplerSettings(json, itemAt(json.textures, info.index, 'texture')),
    };
    const slot = own ? path[path.length - 1] : path.join('.');
    if (own || /texture/i.test(slot)) uses.push({ info, material: own && Number(path[1]), slot, settings });
  }
  return uses;
}
