import { TexkilnError } from '../../core/errors.ts';
import { hasSignature, viewOf } from '../file-bytes.ts';
import { brokenFile, type PictureTags, type PictureType } from './picture-type.ts';

const TAG = { width: 256, height: 257, bits: 258, photometric: 262, extraSamples: 338, sampleFormat: 339 };
/** Bytes of each unsigned field type: BYTE, SHORT, LONG, LONG8. */
const TYPE_BYTES: Partial<Record<number, number>> = { 1: 1, 3: 2, 4: 4, 16: 8 };
const SAMPLE_FORMATS: Partial<Record<number, string>> = {
  1: 'unsigned',
  2: 'signed',
  3: 'float',
  4: 'unsigned',
};
const READABLE_SAMPLES = /^((1|2|4|8|16)-bit unsigned|(16|32)-bit float)$/;
/** White is zero, black is zero, RGB, palette, CMYK, YCbCr. */
const READABLE_PHOTOMETRICS = [0, 1, 2, 3, 5, 6];
const ASSOCIATED_ALPHA = 1;
const UNASSOCIATED_ALPHA = 2;

interface Field {
  /** The first of the field's values. */
  value: number;
  /** Where that value's lowest byte lies in the file. */
  lowByte: number;
}

/** The fields in `TAG` of the first directory of a classic TIFF or a BigTIFF. */
function firstDirectory(bytes: Uint8Array): Map<number, Field> {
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
  const directory = read(wordBytes, wordBytes);
  const entries = Math.min(read(directory, countBytes), 0xffff);
  const fields = new Map<number, Field>();
  for (let index = 0; index < entries; index++) {
    const entry = directory + countBytes + index * (4 + 2 * wordBytes);
    const tag = read(entry, 2);
    const size = TYPE_BYTES[read(entry + 2, 2)];
    const count = read(entry + 4, wordBytes);
    if (!size || count === 0 || !Object.values(TAG).includes(tag)) continue;
    const slot = entry + 4 + wordBytes;
    const offset = count * size <= wordBytes ? slot : read(slot, wordBytes);
    fields.set(tag, { value: read(offset, size), lowByte: littleEndian ? offset : offset + size - 1 });
  }
  return fields;
}

function unsupported(what: string): TexkilnError {
  return new TexkilnError(
    'unsupported-file',
    `the TIFF file has ${what}; save it as grey or RGB with 8- or 16-bit unsigned or 16- or 32-bit float samples`,
  );
}

export const tiff: PictureType = {
  name: 'tiff',
  label: 'TIFF',
  // libtiff warns about every private tag.
  failOn: 'error',
  // The cap refuses a large image that is stored as one strip.
  unlimited: true,
  recognises: (bytes) =>
    ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].some((signature) => hasSignature(bytes, signature)),
  readTags(bytes: Uint8Array): PictureTags {
    const fields = firstDirectory(bytes);
    const value = (tag: number, fallback: number): number => fields.get(tag)?.value ?? fallback;
    if (!fields.has(TAG.width)) throw brokenFile(tiff, 'it gives no width');
    const samples = `${value(TAG.bits, 1)}-bit ${SAMPLE_FORMATS[value(TAG.sampleFormat, 1)] ?? 'complex'}`;
    if (!READABLE_SAMPLES.test(samples)) throw unsupported(`${samples} samples`);
    const photometric = value(TAG.photometric, 1);
    if (!READABLE_PHOTOMETRICS.includes(photometric)) {
      throw unsupported(`Lab, LogLuv or camera raw colour (photometric interpretation ${photometric})`);
    }
    // libvips divides associated alpha out, which loses precision and any colour under zero alpha.
    const alpha = fields.get(TAG.extraSamples);
    const premultiplied = alpha?.value === ASSOCIATED_ALPHA;
    return {
      size: { width: value(TAG.width, 0), height: value(TAG.height, 0) },
      halfFloat: samples === '16-bit float',
      premultiplied,
      patches: premultiplied ? [{ offset: alpha.lowByte, byte: UNASSOCIATED_ALPHA }] : undefined,
    };
  },
};
