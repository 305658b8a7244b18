// The colour and the alpha of a file's primary image.

import { isDeepStrictEqual } from 'node:util';
import { hasSignature } from '../file-bytes.ts';
import { contentsOf } from './boxes.ts';
import { propertiesOf, type Items, type Property } from './items.ts';

const ALPHA_TYPE = 'urn:mpeg:mpegB:cicp:systems:auxiliary:alpha';

/** An item that is one AV1 image, or a grid of them. */
export interface Layer {
  id: number;
  /** The item itself, or the tiles of a grid. */
  coded: number[];
  bits: number;
  grey: boolean;
}

export function layerOf(items: Items, id: number): Layer {
  const tiles = items.references.filter(({ type, from }) => type === 'dimg' && from === id);
  const coded = tiles.length > 0 ? tiles.map(({ to }) => to) : [id];
  const flags = contentsOf(propertiesOf(items, coded[0]), 'av1C')?.at(2) ?? 0;
  const deepBits = flags & 0x20 ? 12 : 10;
  return { id, coded, bits: flags & 0x40 ? deepBits : 8, grey: (flags & 0x10) !== 0 };
}

export function alphaOf(items: Items): Layer | undefined {
  const reference = items.references.find(({ type, from, to }) => {
    const kind = type === 'auxl' && to === items.primary && contentsOf(propertiesOf(items, from), 'auxC');
    return kind && hasSignature(kind, ALPHA_TYPE, 4);
  });
  return reference && layerOf(items, reference.from);
}

function isTransform({ type, contents }: Property): boolean {
  return type === 'clap' || type === 'imir' || (type === 'irot' && (contents[0] & 3) !== 0);
}

/**
 * The items whose crop, turn or mirror libheif would get wrong, with their right properties. Many files from libavif
 * leave these off the alpha, or repeat them on a grid's tiles, and mean them once for the whole picture.
 */
export function mendedTransforms(items: Items, color: Layer, alpha: Layer | undefined): Items['properties'] {
  const transforms = propertiesOf(items, color.id).filter(isTransform);
  const mended: Items['properties'] = new Map();
  if (transforms.length === 0) return mended;
  const repeated = new Set(transforms.map(({ contents }) => contents));
  for (const tile of new Set(color.coded)) {
    const own = propertiesOf(items, tile);
    const kept = own.filter(({ contents }) => !repeated.has(contents));
    if (tile !== color.id && kept.length < own.length) mended.set(tile, kept);
  }
  if (!alpha) return mended;
  const own = propertiesOf(items, alpha.id);
  const sameSize = isDeepStrictEqual(
    contentsOf(own, 'ispe'),
    contentsOf(propertiesOf(items, color.id), 'ispe'),
  );
  if (sameSize && !own.some(isTransform)) mended.set(alpha.id, [...own, ...transforms]);
  return mended;
}
