// The directories of a classic TIFF or a BigTIFF. Exif data has the same form.

import { hasSignature, viewOf } from '../file-bytes.ts';

export const TAG = {
  subfileType: 254,
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  stripOffsets: 273,
  channels: 277,
  rowsPerStrip: 278,
  stripBytes: 279,
  planarConfiguration: 284,
  transferFunction: 301,
  predictor: 317,
  whitePoint: 318,
  primaries: 319,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileBytes: 325,
  subdirectories: 330,
  inkSet: 332,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  lumaCoefficients: 529,
  subsampling: 530,
  referenceBlackWhite: 532,
  depth: 32_997,
  profile: 34_675,
};
export const PHOTOMETRIC = { whiteIsZero: 0, blackIsZero: 1, rgb: 2, palette: 3, cmyk: 5, yCbCr: 6 };

const RATIONAL = 5;
/** Bytes of BYTE, ASCII, SHORT, LONG, RATIONAL, UNDEFINED, IFD, LONG8 and IFD8. */
const TYPE_BYTES: Partial<Record<number, number>> = {
  1: 1,
  2: 1,
  3: 2,
  4: 4,
  5: 8,
  7: 1,
  13: 4,
  16: 8,
  18: 8,
};
/** Three tables of 16-bit codes, which is the longest field that is read. */
const MAX_VALUES = 3 << 16;

export interface Field {
  type: number;
  count: number;
  /** Bytes of one value, and where the first lies in the file. */
  size: number;
  offset: number;
}

export interface Directory {
  littleEndian: boolean;
  /** Bytes of an offset. The header holds the first directory's at this same offset. */
  wordBytes: number;
  fields: Map<number, Field>;
  /** Empty for a field that is left out. */
  values: (tag: number) => number[];
  /** The first value. Most fields that may be left out default to 1. */
  value: (tag: number) => number;
}

/** The file's first directory, unless `start` names another. */
export function readDirectory(bytes: Uint8Array, start?: number): Directory {
  const view = viewOf(bytes);
  const littleEndian = hasSignature(bytes, 'II');
  const read = (offset: number, size: number): number => {
    if (size === 1) return view.getUint8(offset);
    if (size === 2) return view.getUint16(offset, littleEndian);
    return size === 4
      ? view.getUint32(offset, littleEndian)
      : Number(view.getBigUint64(offset, littleEndian));
  };
  const [wordBytes, countBytes] = read(2, 2) === 43 ? [8, 8] : [4, 2];
  const directory = start ?? read(wordBytes, wordBytes);
  const entries = Math.min(read(directory, countBytes), 0xffff);
  const fields = new Map<number, Field>();
  for (let index = 0; index < entries; index++) {
    const entry = directory + countBytes + index * (4 + 2 * wordBytes);
    const [tag, type, count] = [read(entry, 2), read(entry + 2, 2), read(entry + 4, wordBytes)];
    const size = TYPE_BYTES[type];
    if (!size || count === 0) continue;
    const slot = entry + 4 + wordBytes;
    fields.set(tag, { type, count, size, offset: count * size <= wordBytes ? slot : read(slot, wordBytes) });
  }
  const values = (tag: number, most = MAX_VALUES): number[] => {
    const { type, count = 0, size = 0, offset = 0 } = fields.get(tag) ?? {};
    return Array.from({ length: Math.min(count, most) }, (_, index) => {
      const at = offset + index * size;
      return type === RATIONAL ? read(at, 4) / read(at + 4, 4) : read(at, size);
    });
  };
  return { littleEndian, wordBytes, fields, values, value: (tag) => values(tag, 1).at(0) ?? 1 };
}

/** A whole number in the file's byte order. */
export function numberBytes({ littleEndian }: Directory, value: number, size: number): Uint8Array {
  const bytes = Uint8Array.from({ length: size }, (_, index) => Math.floor(value / 256 ** index));
  return littleEndian ? bytes : bytes.toReversed();
}
