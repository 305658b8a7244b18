// Points a model's textures at the images that compression will make. Every index of the input stays valid,
// since an extension that we do not know may hold one.

import type { GLTF } from '@gltf-transform/core';
import type { Warning } from '../../core/errors.ts';
import { BASISU, keptImages, keptWarnings, PICTURE_EXTENSIONS, reasonsToKeep, sourcesOf } from './kept.ts';
import { groupedBy, itemAt, type Model } from './model.ts';
import type { GltfOptions } from './options.ts';
import type { KeptImage } from './report.ts';
import { textureUses, type TextureSettings } from './texture-uses.ts';

/** An image to make. */
export interface Conversion {
  /** The input's image. */
  source: number;
  /** The output's image: the same one, unless that is needed as it is or in another role. */
  image: number;
  settings: TextureSettings;
  slots: string[];
}

function declareExtensions(json: GLTF.IGLTF, fallback: boolean): void {
  const inUse = (name: string): boolean =>
    !PICTURE_EXTENSIONS.includes(name) || json.textures!.some(({ extensions }) => extensions?.[name]);
  const withBasis = (names: string[] = []): string[] => [...new Set([...names.filter(inUse), BASISU])];
  json.extensionsUsed = withBasis(json.extensionsUsed);
  if (!fallback) json.extensionsRequired = withBasis(json.extensionsRequired);
}

/** Changes `json`. A texture or image that is used in two ways gets a copy for the second. */
export function rewire(
  json: GLTF.IGLTF,
  files: Omit<Model, 'json'> = { buffers: [], images: [] },
  options: GltfOptions = {},
): { conversions: Conversion[]; kept: KeptImage[]; warnings: Warning[] } {
  const { textures = [], images = [] } = json;
  const { fallback = false } = options;
  const usesOf = groupedBy(textureUses(json), ({ info }) => info.index);
  const reasons = reasonsToKeep({ ...files, json }, usesOf, options);
  const kept = keptImages(json, reasons);
  const taken = new Set(kept.map(({ image }) => image));

  const originals = [...images];
  const conversions = new Map<string, Conversion>();
  const conversionFor = (source: number, settings: TextureSettings): Conversion => {
    const key = JSON.stringify([source, settings]);
    if (!conversions.has(key)) {
      const copy = { ...itemAt(originals, source, 'image') };
      const image = fallback || taken.has(source) ? images.push(copy) - 1 : source;
      taken.add(source);
      conversions.set(key, { source, image, settings, slots: [] });
    }
    return conversions.get(key)!;
  };
  for (const [index, reason] of reasons.entries()) {
    if (reason) continue;
    const [source] = sourcesOf(textures[index]);
    const base = fallback ? textures[index] : { ...textures[index], source: undefined, extensions: {} };
    const textureOfImage = new Map<number, number>();
    for (const { info, slot, settings } of usesOf.get(index)!) {
      const { image, slots } = conversionFor(source, settings!);
      if (!slots.includes(slot)) slots.push(slot);
      info.index = textureOfImage.get(image) ?? (textureOfImage.size === 0 ? index : textures.length);
      textureOfImage.set(image, info.index);
      textures[info.index] = { ...base, extensions: { ...base.extensions, [BASISU]: { source: image } } };
    }
  }
  if (conversions.size > 0) declareExtensions(json, fallback);
  return { conversions: [...conversions.values()], kept, warnings: keptWarnings(reasons) };
}
