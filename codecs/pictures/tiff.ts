import { TexkilnError } from '../../core/errors.ts';
import { hasSignature, viewOf } from '../file-bytes.ts';
import { brokenFile } from '../refusals.ts';
import type { PictureTags, PictureType } from './picture-type.ts';

const TAG = {
  width: 256,
  height: 257,
  bits: 258,
  photometric: 262,
  channels: 277,
  predictor: 317,
  tileWidth: 322,
  extraSamples: 338,
  sampleFormat: 339,
};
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
const WHITE_IS_ZERO = 0;
const BLACK_IS_ZERO = 1;
const PALETTE = 3;
const CMYK = 5;
const FLOAT_PREDICTOR = 3;
const UNSIGNED = 1;
const ASSOCIATED_ALPHA = 1;
const UNASSOCIATED_ALPHA = 2;

interface Field {
  /** The first of the field's values. */
  value: number;
  /** Where the lowest byte of each of the first two values lies in the file. */
  lowBytes: number[];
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
    const lowByte = littleEndian ? offset : offset + size - 1;
    fields.set(tag, { value: read(offset, size), lowBytes: [lowByte, lowByte + size].slice(0, count) });
  }
  return fields;
}

function unsupported(what: string): TexkilnError {
  return new TexkilnError(
    'unsupported-file',
    `the TIFF file has ${what}; save it as grey or RGB with 8- or 16-bit unsigned or 16- or 32-bit float samples`,
  );
}

/** Says what libvips would misread in the file, if anything. */
function obstacle(samples: string, value: (tag: number) => number): string | undefined {
  const photometric = value(TAG.photometric);
  if (!READABLE_SAMPLES.test(samples)) return `${samples} samples`;
  if (!READABLE_PHOTOMETRICS.includes(photometric)) {
    return `Lab, LogLuv or camera raw colour (photometric interpretation ${photometric})`;
  }
  if (photometric === CMYK && samples.endsWith('float')) return 'float CMYK';
  if (photometric === CMYK && value(TAG.bits) > 8 && value(TAG.channels) > 4) return '16-bit CMYK with alpha';
  if (value(TAG.bits) < 8 && value(TAG.channels) > 1 && photometric !== PALETTE)
    return `${value(TAG.bits)}-bit samples in several channels`;
  if (photometric > BLACK_IS_ZERO) return undefined;
  if (value(TAG.channels) > 2) return 'grey with several extra channels';
  if (photometric === WHITE_IS_ZERO && samples.endsWith('float')) return 'inverted float grey';
  const predictedHalves = samples === '16-bit float' && value(TAG.predictor) === FLOAT_PREDICTOR;
  return predictedHalves
    ? '16-bit float grey with a predictor (32-bit, or no predictor, can be read)'
    : undefined;
}

export const tiff: PictureType = {
  name: 'tiff',
  label: 'TIFF',
  // libtiff warns about harmless slips, such as a missing ExtraSamples field.
  failOn: 'error',
  // The cap refuses a large image that is stored as one strip.
  unlimited: true,
  recognises: (bytes) =>
    ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].some((signature) => hasSignature(bytes, signature)),
  readTags(bytes: Uint8Array): PictureTags {
    const fields = firstDirectory(bytes);
    // Each field that may be left out defaults to 1.
    const value = (tag: number): number => fields.get(tag)?.value ?? 1;
    const overwrite = (tag: number, byte: number): { offset: number; bytes: number[] }[] =>
      fields.get(tag)?.lowBytes.map((offset) => ({ offset, bytes: [byte] })) ?? [];
    if (!fields.has(TAG.width)) throw brokenFile(tiff.label, 'it gives no width');
    const samples = `${value(TAG.bits)}-bit ${SAMPLE_FORMATS[value(TAG.sampleFormat)] ?? 'complex'}`;
    const problem = obstacle(samples, value);
    if (problem) throw unsupported(problem);

    const halfFloat = samples === '16-bit float';
    const premultiplied = fields.get(TAG.extraSamples)?.value === ASSOCIATED_ALPHA;
    const patches = [];
    // libvips divides associated alpha out, which loses precision and any colour under zero alpha.
    if (premultiplied) patches.push(overwrite(TAG.extraSamples, UNASSOCIATED_ALPHA)[0]);
    // sharp truncates grey halves to whole numbers. As integers, their bits come through.
    if (halfFloat && value(TAG.channels) < 3) patches.push(...overwrite(TAG.sampleFormat, UNSIGNED));
    // At any laxer setting, libvips passes over a damaged tile.
    const failOn = fields.has(TAG.tileWidth) ? 'warning' : undefined;
    return {
      size: { width: value(TAG.width), height: value(TAG.height) },
      halfFloat,
      premultiplied,
      patches,
      failOn,
    };
  },
};
