// Which textures and images are left as they are, and why.

import type { GLTF } from '@gltf-transform/core';
import { isPalette, isUnfiltered } from './lookups.ts';
import { isUrl, objectsIn, type JsonObject, type Model } from './model.ts';
import { textureUses, type TextureUse } from './texture-uses.ts';

export const BASISU = 'KHR_texture_basisu';
export const PICTURE_EXTENSIONS = ['EXT_texture_webp', 'EXT_texture_avif'];
export const ALREADY_BASIS = 'it has a Basis Universal image already';

/** A KTX2 file's identifier, and then a `vkFormat` of 0. */
const BASIS_HEAD = Buffer.from('\xABKTX 20\xBB\r\n\x1A\n\0\0\0\0', 'latin1');

export interface KeptImage {
  image: number;
  /** The texture that the reason is about, if the image has one. */
  texture?: number;
  reason: string;
}

/** The images that a texture offers: its own, and one for each extension that names another. */
export function sourcesOf({ source, extensions = {} }: GLTF.ITexture): number[] {
  const offered = Object.values(extensions).map((extension) => (extension as JsonObject).source);
  return [source, ...offered].filter((index) => typeof index === 'number');
}

/** Images that an extension names without a texture: a thumbnail, or the faces of a light. */
export function imagesOfExtensions(json: GLTF.IGLTF): number[] {
  return [...objectsIn(json)]
    .filter(([, path]) => path.includes('extensions') && path[0] !== 'textures')
    .flatMap(([object]) => Object.entries(object).filter(([key]) => /images?$/i.test(key)))
    .flatMap(([, value]) => [value].flat(2).filter((index) => typeof index === 'number'));
}

export function reasonToKeep(model: Model, texture: GLTF.ITexture, uses: TextureUse[]): string | undefined {
  const { json, images } = model;
  const sources = sourcesOf(texture);
  const head = images[sources[0]]?.subarray(0, BASIS_HEAD.length);
  if (texture.extensions?.[BASISU] || (head && BASIS_HEAD.equals(head))) return ALREADY_BASIS;
  const unknown = uses.find(({ settings }) => !settings);
  if (unknown) return `the meaning of ${unknown.slot} is not known`;
  if (uses.length === 0) return 'no material uses it';
  const foreign = Object.keys(texture.extensions ?? {}).find((name) => !PICTURE_EXTENSIONS.includes(name));
  if (foreign) return `it has the extension ${foreign}`;
  if (sources.length !== 1) return `it has ${sources.length} images`;
  if (isUrl(json.images?.[sources[0]]?.uri)) return 'its image is a URL, and none is fetched';
  const harm = 'and compression would change its colours';
  if (isUnfiltered(json.samplers?.[texture.sampler ?? -1]))
    return `its filter is NEAREST, as for a palette or pixel art, ${harm}`;
  return isPalette(model, uses) ? `a mesh uses it as a palette, ${harm}` : undefined;
}

/** Every image of the input that none of `replaced` stands in for. */
export function keptImages(model: Model, replaced: number[]): KeptImage[] {
  const { textures = [], images = [] } = model.json;
  const allUses = textureUses(model.json);
  const ofExtensions = imagesOfExtensions(model.json);
  const explained = (image: number): KeptImage => {
    for (const [index, texture] of textures.entries()) {
      if (!sourcesOf(texture).includes(image)) continue;
      const reason = reasonToKeep(
        model,
        texture,
        allUses.filter(({ info }) => info.index === index),
      );
      if (reason) return { image, texture: index, reason };
    }
    return { image, reason: ofExtensions.includes(image) ? 'an extension names it' : 'no texture uses it' };
  };
  return [...images.keys()].filter((image) => !replaced.includes(image)).map(explained);
}
