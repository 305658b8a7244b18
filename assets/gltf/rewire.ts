// Points a model's textures at the images that compression will make. Every index of the input stays valid,
// since an extension that we do not know may hold one.

import type { GLTF } from '@gltf-transform/core';
import type { Warning } from '../../core/errors.ts';
import {
  ALREADY_BASIS,
  BASISU,
  imagesOfExtensions,
  PICTURE_EXTENSIONS,
  reasonToKeep,
  sourcesOf,
} from './kept.ts';
import { itemAt, type Model } from './model.ts';
import { textureUses, type TextureSettings, type TextureUse } from './texture-uses.ts';

/** An image to make. */
export interface Conversion {
  /** The input's image. */
  source: number;
  /** The output's image: the same one, unless that is needed as it is or in another role. */
  image: number;
  settings: TextureSettings;
  slots: string[];
}

function declareExtensions(json: GLTF.IGLTF): void {
  const inUse = (name: string): boolean =>
    !PICTURE_EXTENSIONS.includes(name) || json.textures!.some(({ extensions }) => extensions?.[name]);
  for (const list of ['extensionsUsed', 'extensionsRequired'] as const) {
    json[list] = [...new Set([...(json[list] ?? []).filter(inUse), BASISU])];
  }
}

/** Changes `json`. A texture or image that is used in two ways gets a copy for the second. */
export function rewire(
  json: GLTF.IGLTF,
  files: Omit<Model, 'json'> = { buffers: [], images: [] },
): { conversions: Conversion[]; warnings: Warning[] } {
  const { textures = [], images = [] } = json;
  const allUses = textureUses(json);
  const warnings: Warning[] = [];
  const taken = new Set(imagesOfExtensions(json));
  const converted: [index: number, uses: TextureUse[]][] = [];
  for (const [index, texture] of textures.entries()) {
    const uses = allUses.filter(({ info }) => info.index === index);
    const reason = reasonToKeep({ ...files, json }, texture, uses);
    if (!reason) {
      converted.push([index, uses]);
      continue;
    }
    for (const source of sourcesOf(texture)) taken.add(source);
    if (reason !== ALREADY_BASIS)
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
