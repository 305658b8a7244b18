// KTX File Format Specification 2.0, "BasisLZ Global Data": the codebooks of ETC1S, and where each image lies.

import type { Image } from '../../core/texture.ts';
import { viewOf } from '../file-bytes.ts';
import { brokenFile } from '../refusals.ts';
import { GLOBAL_DATA_INDEX, LABEL, section, type Container } from './container.ts';

const HEADER_BYTES = 20;
const IMAGE_BYTES = 20;
const PREDICTED_FRAME = 2;

/** One image as it is coded: its colour, and then any alpha. */
export interface Etc1sImage extends Image {
  level: number;
  colorBytes: number;
  flags: number;
  codebooks: Codebooks;
}

/** What all the images of an ETC1S file share. */
export interface Codebooks {
  endpointCount: number;
  endpoints: Uint8Array;
  selectorCount: number;
  selectors: Uint8Array;
  tables: Uint8Array;
  /** A layer may be coded as changes to the one before. */
  video: boolean;
}

interface BasisLz {
  codebooks: Codebooks;
  /** Largest level first. */
  images: { level: number; flags: number; color: Uint8Array; alpha: Uint8Array }[];
}

/** The caller has checked the count of layers against its limit. */
export function readBasisLz(bytes: Uint8Array, { layers, levels, keys, descriptor }: Container): BasisLz {
  const [offset, length] = [0, 8].map((at) =>
    Number(viewOf(bytes).getBigUint64(GLOBAL_DATA_INDEX + at, true)),
  );
  const data = section(bytes, 'its global data', offset, length);
  const view = viewOf(data);
  const words = (at: number, count: number): number[] =>
    Array.from({ length: count }, (_, word) => view.getUint32(at + 4 * word, true));

  let at = HEADER_BYTES;
  let video = keys.has('KTXanimData');
  const images: BasisLz['images'] = [];
  for (const [level, { depth = 1, stored }] of levels.entries()) {
    for (let image = 0, used = 0; image < layers * depth; image++, at += IMAGE_BYTES) {
      const [flags, colorOffset, colorLength, alphaOffset, alphaLength] = words(at, 5);
      if (colorLength === 0 || alphaLength > 0 !== descriptor.channels.length > 1)
        throw brokenFile(
          LABEL,
          `an image of level ${level} does not have the slices that its format descriptor lists`,
        );
      const color = section(stored, `the colour of level ${level}`, colorOffset, colorLength);
      const alpha = section(stored, `the alpha of level ${level}`, alphaLength && alphaOffset, alphaLength);
      // Slices that overlapped could make a small file take any amount of memory.
      used += colorLength + alphaLength;
      if (used > stored.length) throw brokenFile(LABEL, `the slices of level ${level} overlap`);
      video ||= (flags & PREDICTED_FRAME) !== 0;
      images.push({ level, flags, color, alpha });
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

export function etc1sImages({ codebooks, images }: BasisLz, { texel, levels }: Container): Etc1sImage[] {
  return images.map(({ level, flags, color, alpha }) => {
    const { width, height } = levels[level];
    const data = new Uint8Array(Buffer.concat([color, alpha]));
    return {
      format: texel.format.name,
      width,
      height,
      data,
      level,
      flags,
      colorBytes: color.length,
      codebooks,
    };
  });
}

/** The global data for images of one file, where each level has its images one after the other. */
export function writeBasisLz(levels: Etc1sImage[][]): Uint8Array {
  const { endpointCount, endpoints, selectorCount, selectors, tables } = levels[0][0].codebooks;
  const words = [
    endpointCount + 0x1_0000 * selectorCount,
    endpoints.length,
    selectors.length,
    tables.length,
    0,
  ];
  for (const images of levels) {
    let offset = 0;
    for (const { flags, colorBytes, data } of images) {
      const alphaBytes = data.length - colorBytes;
      words.push(flags, offset, colorBytes, alphaBytes && offset + colorBytes, alphaBytes);
      offset += data.length;
    }
  }
  return Buffer.concat([new Uint8Array(Uint32Array.from(words).buffer), endpoints, selectors, tables]);
}
