// Points a model's textures at the images that compression will make. Every index of the input stays valid,
// since an extension that we do not know may hold one.

import type { GLTF } from '@gltf-transform/core';
import type { Warning } from '../../core/errors.ts';
import { itemAt, objectsIn, type JsonObject } from './model.ts';
import { textureUses, type TextureSettings, type TextureUse } from './texture-uses.ts';

const BASISU = 'KHR_texture_basisu';
const PICTURE_EXTENSIONS = ['EXT_texture_webp', 'EXT_texture_avif'];

/** An image to make. */
export interface Conversion {
  /** The input's image. */
  source: number;
  /** The output's image: the same one, unless that is needed as it is or in another role. */
  image: number;
  settings: TextureSettings;
  slots: string[];
}

/** The images that a texture offers: its own, and one for each extension that names another. */
function sourcesOf({ source, extensions = {} }: GLTF.ITexture): number[] {
  const offered = Object.values(extensions).map((extension) => (extension as JsonObject).source);
  return [source, ...offered].filter((index) => typeof index === 'number');
}

function reasonToKeep(texture: GLTF.ITexture, uses: TextureUse[]): string | undefined {
  const unknown = uses.find(({ settings }) => !settings);
  if (unknown) return `the meaning of ${unknown.slot} is not known`;
  if (uses.length === 0) return 'no material uses it';
  const foreign = Object.keys(texture.extensions ?? {}).find((name) => !PICTURE_EXTENSIONS.includes(name));
  if (foreign) return `it has the extension ${foreign}`;
  const { length } = sourcesOf(texture);
  return length === 1 ? undefined : `it has ${length} images`;
}

/** Images that an extension names without a texture: a thumbnail, or the faces of a light. */
function imagesOfExtensions(json: GLTF.IGLTF): number[] {
  return [...objectsIn(json)]
    .filter(([, path]) => path.includes('extensions') && path[0] !== 'textures')
    .flatMap(([object]) => Object.entries(object).filter(([key]) => /images?$/i.test(key)))
    .flatMap(([, value]) => [value].flat(2).filter((index) => typeof index === 'number'));
}

function declareExtensions(json: GLTF.IGLTF): void {
  const inUse = (name: string): boolean =>
    !PICTURE_EXTENSIONS.includes(name) || json.textures!.some(({ extensions }) => extensions?.[name]);
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) {
    json[list] = [...new Set([...(json[list] ?? []).filter(inUse), BASISU])];
  }
}

/** Changes `json`. A texture or image that is used in two ways gets a copy for the second. */
export function rewire(json: GLTF.IGLTF): { conversions: Conversion[]; warnings: Warning[] } {
  const { textures = [], images = [] } = json;
  const allUses = textureUses(json);
  const warnings: Warning[] = [];
  const taken = new Set(imagesOfExtensions(json));
  const converted: [index: number, uses: TextureUse[]][] = [];
  for (const [index, texture] of textures.entries()) {
    const uses = allUses.filter(({ info }) => info.index === index);
    const reason = reasonToKeep(texture, uses);
    if (!reason) {
      converted.push([index, uses]);
      continue;
    }
    for (const source of sourcesOf(texture)) taken.add(source);
    if (!texture.extensions?.[BASISU])
      warnings.push({ code: 'texture-kept', message: `texture ${index} is left as it is: ${reason}` });
  }

  const conversions = new Map<string, Conversion>();
  const conversionFor = (source: number, settings: TextureSettings): Conversion => {
    const key = JSON.stringify([source, settings]);
    if (!conversions.has(key)) {
      const copy = { ...itemAt(images, source, 'image') };
      const image = taken.has(source) ? images.push(copy) - 1 : source;
      taken.add(source);
      conversions.set(key, { source, image, settings, slots: [] });
    }
    return conversions.get(key)!;
  };
  for (const [index, uses] of converted) {
    const [source] = sourcesOf(textures[index]);
    const textureOfImage = new Map<number, number>();
    for (const { info, slot, settings } of uses) {
      const { image, slots } = conversionFor(source, settings!);
      if (!slots.includes(slot)) slots.push(slot);
      info.index = textureOfImage.get(image) ?? (textureOfImage.size === 0 ? index : textures.length);
      textureOfImage.set(image, info.index);
      textures[info.index] = {
        ...textures[index],
        source: undefined,
        extensions: { [BASISU]: { source: image } },
      };
    }
  }
  if (conversions.size > 0) declareExtensions(json);
  return { conversions: [...conversions.values()], warnings };
}
