import { crc32 } from 'node:zlib';
import type { Metadata } from 'sharp';
import { powerCurve, TRANSFERS } from '../../core/color/curve.ts';
import { CHROMATICITIES, isSound, spaceOf } from '../../core/color/space.ts';
import { sameChromaticities } from '../chromaticities.ts';
import type { PlainPng, ReadOptions } from '../codec.ts';
import { hasSignature, textAt, viewOf } from '../file-bytes.ts';
import { cicpTags, type ColorTags } from '../pictures/color-tags.ts';
import type { PictureTags, PictureType } from '../pictures/picture-type.ts';
import { narrowRange, rangesOnRequest } from '../pictures/range.ts';
import { unsupportedFile } from '../refusals.ts';
import { checkNotes, checkTexels, SAMPLES } from './streams.ts';

const SIGNATURE = '\x89PNG\r\n\x1a\n';
const BIT_DEPTH = 24;
/** Real files have a few dozen chunks before their texels. The bound keeps the walk short. */
const MAX_LEADING_CHUNKS = 10_000;

/** Where the data of each chunk starts, up to the first IDAT. */
function leadingChunks(bytes: Uint8Array): Map<string, number> {
  const view = viewOf(bytes);
  const chunks = new Map<string, number>();
  let offset = SIGNATURE.length;
  for (let count = 0; count < MAX_LEADING_CHUNKS && offset + 8 <= bytes.length; count++) {
    const type = textAt(bytes, offset + 4, 4);
    chunks.set(type, offset + 8);
    if (type === 'IDAT') break;
    offset += 12 + view.getUint32(offset);
  }
  return chunks;
}

/** Encoders write a gamma of 2.2 and Rec. 709's primaries to mean sRGB. */
function gammaTags(gamma: number | undefined, chromaticities = CHROMATICITIES.bt709): ColorTags {
  let transfer: ColorTags['transfer'];
  if (gamma !== undefined && Math.abs(gamma - 1) < 0.01) transfer = 'linear';
  else if (gamma !== undefined) transfer = Math.abs(gamma - 2.2) < 0.05 ? 'srgb' : 'other';
  if (transfer !== 'other' && sameChromaticities(chromaticities, CHROMATICITIES.bt709)) return { transfer };
  const space = spaceOf(chromaticities, gamma === undefined ? TRANSFERS.srgb : powerCurve(gamma));
  const plausible = gamma === undefined || (gamma >= 0.1 && gamma <= 10);
  return plausible && isSound(space) ? { transfer, space } : { transfer: 'other' };
}

/** A profile beside code points that cannot be converted, such as PQ's, is there to stand in for them. */
function codePointTags(view: DataView, cicp: number, options: ReadOptions): PictureTags {
  const tags = cicpTags(view.getUint8(cicp), view.getUint8(cicp + 1));
  const range = narrowRange(Math.max(view.getUint8(BIT_DEPTH), 8));
  return {
    ...tags,
    outranksProfile: !tags.space && (tags.transfer === 'srgb' || tags.transfer === 'linear'),
    ...(view.getUint8(cicp + 3) === 0 && rangesOnRequest([range, range, range], 'png-range/1', options)),
  };
}

/** Follows the specification's precedence: cICP, iCCP, sRGB, then gAMA and cHRM. */
function colorTags(view: DataView, chunks: Map<string, number>, options: ReadOptions): PictureTags {
  const [cicp, gama, chrm] = ['cICP', 'gAMA', 'cHRM'].map((type) => chunks.get(type));
  if (cicp !== undefined) return codePointTags(view, cicp, options);
  if (chunks.has('iCCP')) return {};
  if (chunks.has('sRGB')) return { transfer: 'srgb' };
  const numberAt = (offset: number): number => view.getUint32(offset) / 100_000;
  return gammaTags(
    gama === undefined ? undefined : 1 / numberAt(gama),
    // The chunk gives white first.
    chrm === undefined ? undefined : [2, 3, 4, 5, 6, 7, 0, 1].map((index) => numberAt(chrm + 4 * index)),
  );
}

/** The file's layout, if its header is sound and its samples are its texels: no palette, tRNS or interlacing. */
function plainLayout(bytes: Uint8Array, chunks: Map<string, number>): PlainPng | undefined {
  if (chunks.get('IHDR') !== 16 || !chunks.has('IDAT') || chunks.has('tRNS')) return undefined;
  const view = viewOf(bytes);
  const [width, height] = [view.getUint32(16), view.getUint32(20)];
  const [depth, colorType, compression, filtering, interlacing] = bytes.subarray(24, 29);
  const sound = width > 0 && height > 0 && crc32(bytes.subarray(12, 29)) === view.getUint32(29);
  const direct = [0, 2, 4, 6].includes(colorType) && (depth === 8 || depth === 16);
  if (!sound || !direct || compression || filtering || interlacing) return undefined;
  return { width, height, channels: SAMPLES[colorType], sampleBytes: depth / 8 };
}

/** Chunks that cannot carry a profile, an orientation or frames. */
const MUTE_CHUNKS = new Set(['IHDR', 'sRGB', 'gAMA', 'cHRM', 'pHYs', 'bKGD', 'tIME', 'IDAT']);

function metadataOf({ width, height, channels, sampleBytes }: PlainPng): Metadata {
  const [depth, grey, color] = sampleBytes === 1 ? ['uchar', 'b-w', 'srgb'] : ['ushort', 'grey16', 'rgb16'];
  return { width, height, channels, depth, space: channels < 3 ? grey : color } as Metadata;
}

export const png: PictureType = {
  name: 'png',
  label: 'PNG',
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) => hasSignature(bytes, SIGNATURE),
  checkNotes,
  checkTexels,
  readTags(bytes: Uint8Array, options: ReadOptions): PictureTags {
    const view = viewOf(bytes);
    const chunks = leadingChunks(bytes);
    if (chunks.has('CgBI'))
      throw unsupportedFile(
        png.label,
        "is in Apple's CgBI variant, as Xcode writes it for an app",
        'use the PNG that Xcode was given',
      );
    const header = chunks.get('IHDR');
    const animation = chunks.get('acTL');
    const plainPng = plainLayout(bytes, chunks);
    const mute = [...chunks.keys()].every((type) => MUTE_CHUNKS.has(type));
    return {
      size:
        header === undefined
          ? undefined
          : { width: view.getUint32(header), height: view.getUint32(header + 4) },
      ...colorTags(view, chunks, options),
      plainPng,
      metadata: plainPng && mute ? metadataOf(plainPng) : undefined,
      animated: animation !== undefined && view.getUint32(animation) > 1,
    };
  },
};
