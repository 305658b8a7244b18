// Which textures and images are left as they are, and why.

import type { GLTF } from '@gltf-transform/core';
import type { Warning } from '../../core/errors.ts';
import { isUnfiltered, paletteTest } from './lookups.ts';
import { groupedBy, isUrl, objectsIn, type JsonObject, type Model } from './model.ts';
import { optionsForSlots, type GltfOptions } from './options.ts';
import type { KeptImage } from './report.ts';
import type { TextureUse } from './texture-uses.ts';

export const BASISU = 'KHR_texture_basisu';
export const PICTURE_EXTENSIONS = ['EXT_texture_webp', 'EXT_texture_avif'];

// These two need no warning.
const ALREADY_BASIS = 'it has a Basis Universal image already';
const NOT_ASKED = 'encode is none for its slot';

/** A KTX2 file's identifier, and then a `vkFormat` of 0. */
const BASIS_HEAD = Buffer.from('\xABKTX 20\xBB\r\n\x1A\n\0\0\0\0', 'latin1');

/** The images that a texture offers: its own, and one for each extension that names another. */
export function sourcesOf({ source, extensions = {} }: GLTF.ITexture): number[] {
  const offered = Object.values(extensions).map((extension) => (extension as JsonObject).source);
  return [source, ...offered].filter((index) => typeof index === 'number');
}

/** Images that an extension names without a texture: a thumbnail, or the faces of a light. */
function imagesOfExtensions(json: GLTF.IGLTF): number[] {
  return objectsIn(json, (_, path) => path.includes('extensions') && path[0] !== 'textures')
    .flatMap(([object]) => Object.entries(object).filter(([key]) => /images?$/i.test(key)))
    .flatMap(([, value]) => [value].flat(2).filter((index) => typeof index === 'number'));
}

/** Slots that would share one compressed image share their options too. */
function isLeftOut(uses: TextureUse[], options: GltfOptions): boolean {
  return [...groupedBy(uses, ({ settings }) => JSON.stringify(settings)).values()]
    .map((alike) => alike.map(({ slot }) => slot))
    .some((slots) => optionsForSlots(options, slots).encode === 'none');
}

/** For each texture, why it is not compressed. `usesOf` holds the uses of each. */
export function reasonsToKeep(
  model: Model,
  usesOf: Map<number, TextureUse[]>,
  options: GltfOptions,
): (string | undefined)[] {
  const { json, images } = model;
  const isPalette = paletteTest(model);
  return (json.textures ?? []).map((texture, index) => {
    const uses = usesOf.get(index) ?? [];
    const sources = sourcesOf(texture);
    const head = images[sources[0]]?.subarray(0, BASIS_HEAD.length);
    if (texture.extensions?.[BASISU] || (head && BASIS_HEAD.equals(head))) return ALREADY_BASIS;
    if (isLeftOut(uses, options)) return NOT_ASKED;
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
    return isPalette(uses) ? `a mesh uses it as a palette, ${harm}` : undefined;
  });
}

export function keptWarnings(reasons: (string | undefined)[]): Warning[] {
  return reasons.flatMap((reason, index) =>
    reason && reason !== ALREADY_BASIS && reason !== NOT_ASKED
      ? { code: 'texture-kept', message: `texture ${index} is left as it is: ${reason}` }
      : [],
  );
}

/** Every image that stays as it is, whether or not some texture gets a compressed copy of it. */
export function keptImages(json: GLTF.IGLTF, reasons: (string | undefined)[]): KeptImage[] {
  const { textures = [], images = [] } = json;
  const offers = textures.flatMap((own, texture) => sourcesOf(own).map((image) => ({ image, texture })));
  const offersOf = groupedBy(offers, ({ image }) => image);
  const ofExtensions = new Set(imagesOfExtensions(json));
  return [...images.keys()].flatMap((image) => {
    const offer = offersOf.get(image)?.find(({ texture }) => reasons[texture]);
    if (offer) return { ...offer, reason: reasons[offer.texture]! };
    if (ofExtensions.has(image)) return { image, reason: 'an extension names it' };
    return offersOf.has(image) ? [] : { image, reason: 'no texture uses it' };
  });
}
