// KTX File Format Specification 2.0, "BasisLZ Global Data": the codebooks of ETC1S, and where each image lies.

import type { Codebooks, Etc1sImage } from '../basis/decode.ts';
import { viewOf } from '../file-bytes.ts';
import { brokenFile } from '../refusals.ts';
import { LABEL, section, type Container } from './container.ts';

const INDEX_OFFSET = 64;
const HEADER_BYTES = 20;
const IMAGE_BYTES = 20;
const PREDICTED_FRAME = 2;

export interface BasisLz {
  codebooks: Codebooks;
  /** Largest level first. */
  images: Etc1sImage[];
}

/** The caller has checked the count of layers against its limit. */
export function readBasisLz(
  bytes: Uint8Array,
  { layers, levels, texel, keys, descriptor }: Container,
): BasisLz {
  const [offset, length] = [0, 8].map((at) => Number(viewOf(bytes).getBigUint64(INDEX_OFFSET + at, true)));
  const data = section(bytes, 'its global data', offset, length);
  const view = viewOf(data);
  const words = (at: number, count: number): number[] =>
    Array.from({ length: count }, (_, word) => view.getUint32(at + 4 * word, true));

  let at = HEADER_BYTES;
  let video = keys.has('KTXanimData');
  const images: Etc1sImage[] = [];
  for (const [level, { width, height, depth = 1, stored }] of levels.entries()) {
    for (let image = 0; image < layers * depth; image++, at += IMAGE_BYTES) {
      const [flags, colorOffset, colorLength, alphaOffset, alphaLength] = words(at, 5);
      if (colorLength === 0 || alphaLength > 0 !== descriptor.channels.length > 1)
        throw brokenFile(
          LABEL,
          `an image of level ${level} does not have the slices that its format descriptor lists`,
        );
      const color = section(stored, `the colour of level ${level}`, colorOffset, colorLength);
      const alpha = section(stored, `the alpha of level ${level}`, alphaLength && alphaOffset, alphaLength);
      video ||= (flags & PREDICTED_FRAME) !== 0;
      images.push({ format: texel.format.name, width, height, level, color, alpha });
    }
  }
  const [endpoints, selectors, tables] = words(4, 3).map((byteLength) => {
    at += byteLength;
    return section(data, 'a codebook', at - byteLength, byteLength);
  });
  const [endpointCount, selectorCount] = [0, 2].map((field) => view.getUint16(field, true));
  if ([endpointCount, selectorCount, endpoints.length, selectors.length, tables.length].includes(0))
    throw brokenFile(LABEL, 'a codebook is empty');
  return { codebooks: { endpointCount, endpoints, selectorCount, selectors, tables, video }, images };
}
