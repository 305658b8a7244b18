import type { Metadata, Sharp, SharpOptions } from 'sharp';
import { FORMATS } from '../../core/formats.ts';
import { parseProfile } from '../../core/icc/profile.ts';
import { checkLimit } from '../../core/limits.ts';
import type { SourceInfo } from '../../core/source.ts';
import { imageBytes, shapeOf, type Image } from '../../core/texture.ts';
import type { PngDecoder, Reader, ReadOptions } from '../codec.ts';
import { brokenFile, withinFile } from '../refusals.ts';
import { refusalFor } from './complaints.ts';
import { edited } from './edits.ts';
import type { PictureTags, PictureType } from './picture-type.ts';
import { toFullRange } from './range.ts';
import { dropExtraChannels, joinPlanes, narrowToHalves } from './samples.ts';
import { loadSharp } from './sharp-loader.ts';
import { describePicture } from './source-info.ts';

interface Picture {
  tags: PictureTags;
  metadata: Metadata;
  /** sharp converts from the file's LUT-based profile to sRGB. */
  appliesLut: boolean;
  open: () => Sharp;
}

/** Runs a step that reads the file, and reports its failure as the file's fault. */
async function blamingFile<T>(type: PictureType, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    throw refusalFor(type.label, error as Error);
  }
}

/** sharp applies a profile to straight integer RGB of the full range alone, which it has decoded whole. */
function hasUsableLut({ icc, depth, space, channels }: Metadata, tags: PictureTags): boolean {
  if (tags.premultiplied || tags.ranges?.length || tags.toRgb || tags.planes || tags.outranksProfile)
    return false;
  const isRgb = space !== 'cmyk' && channels >= 3;
  return icc !== undefined && isRgb && depth !== 'float' && parseProfile(icc).kind === 'lut';
}

function checkedTags(type: PictureType, bytes: Uint8Array, options: ReadOptions): PictureTags {
  const { limits } = options;
  const tags = withinFile(type.label, () => type.readTags(bytes, options));
  if (tags.size) {
    checkLimit(limits, 'maxSize', 'width', tags.size.width);
    checkLimit(limits, 'maxSize', 'height', tags.size.height);
  }
  return tags;
}

/** Our own limits take the place of sharp's. */
function sharpOptions({ failOn, unlimited }: PictureType, tags: PictureTags): SharpOptions {
  return { failOn: tags.failOn ?? failOn, unlimited, limitInputPixels: false, limitInputChannels: false };
}

async function openPicture(
  type: PictureType,
  bytes: Uint8Array,
  tags: PictureTags,
  { profile }: ReadOptions,
): Promise<Picture> {
  const [sharp, input] = await Promise.all([loadSharp(), edited(bytes, tags)]);
  const options = sharpOptions(type, tags);
  const metadata = await blamingFile(type, () => sharp(input, options).metadata());
  const appliesLut = profile === 'apply' && hasUsableLut(metadata, tags);
  const open = (): Sharp =>
    appliesLut
      ? sharp(input, options).withIccProfile('srgb', { attach: false })
      : sharp(input, { ...options, ignoreIcc: metadata.space !== 'cmyk' });
  return { tags, metadata, appliesLut, open };
}

async function decodeFloats({ open, metadata: { space, channels } }: Picture): Promise<Uint8Array> {
  // Any change of colourspace would apply a curve to floats, and raw grey output drops its alpha.
  const stored = (): Sharp => open().toColorspace(space).raw({ depth: 'float' });
  if (channels !== 2) return (channels === 3 ? stored().ensureAlpha() : stored()).toBuffer();
  const planes = await Promise.all(
    [0, 1].map((band) =>
      stored()
        .extractChannel(band as 0 | 1)
        .toBuffer(),
    ),
  );
  return joinPlanes(planes, 'rgba32float');
}

function asIntegers(decoder: Sharp, { format }: SourceInfo): Sharp {
  const { channels, bits } = FORMATS[format];
  if (channels === 1) return decoder.toColorspace('grey16').raw({ depth: 'ushort' });
  if (bits[0] === 16) return decoder.toColorspace('rgb16').ensureAlpha().raw({ depth: 'ushort' });
  return decoder.toColorspace('srgb').ensureAlpha().raw();
}

async function decodeIntegers({ open, appliesLut }: Picture, info: SourceInfo): Promise<Uint8Array> {
  // sharp only warns of a profile that it cannot apply, and goes on without it.
  const complaints: string[] = [];
  const decoder = open().on('warning', (message: string) => complaints.push(message));
  const data = await asIntegers(decoder, info).toBuffer();
  if (appliesLut && complaints.some((message) => /profile/i.test(message)))
    throw new Error('its LUT-based ICC profile cannot be applied');
  return data;
}

async function decodeWhole(picture: Picture, info: SourceInfo): Promise<Uint8Array> {
  const { tags, metadata } = picture;
  let data = await (metadata.depth === 'float' ? decodeFloats(picture) : decodeIntegers(picture, info));
  if (metadata.depth === 'float' && tags.halfFloat) data = await narrowToHalves(data);
  return metadata.channels > 4 ? dropExtraChannels(data, info, tags.alphaIndex) : data;
}

async function decodePlanes(
  bytes: Uint8Array,
  planes: NonNullable<PictureTags['planes']>,
  options: SharpOptions,
  { format }: SourceInfo,
): Promise<Uint8Array> {
  const [sharp, input] = await Promise.all([loadSharp(), edited(bytes, planes)]);
  const [bits] = FORMATS[format].bits;
  const depth = bits === 32 ? 'float' : bits === 16 ? 'ushort' : 'uchar';
  const pages = Array.from({ length: planes.count }, (_, page) =>
    sharp(input, { ...options, page })
      .toColorspace(bits === 16 ? 'grey16' : 'b-w')
      .raw({ depth })
      .toBuffer(),
  );
  return joinPlanes(await Promise.all(pages), format);
}

async function decodeImage(
  type: PictureType,
  bytes: Uint8Array,
  picture: Picture,
  info: SourceInfo,
): Promise<Image> {
  const { tags, metadata } = picture;
  const data = await blamingFile(type, () =>
    tags.planes
      ? decodePlanes(bytes, tags.planes, sharpOptions(type, tags), info)
      : decodeWhole(picture, info),
  );
  if (data.length !== imageBytes(info)) throw brokenFile(type.label, 'its texels do not match its header');
  // A plain view, since `Buffer.slice` does not copy as callers would expect.
  const image = { ...shapeOf(info), data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
  await tags.toRgb?.(image);
  if (info.format.endsWith('unorm'))
    await toFullRange(image, info.format === 'rgba8unorm' ? 8 : (metadata.bitsPerSample ?? 16), tags.ranges);
  return image;
}

/** sharp is loaded only if the tags do not say it all. */
async function describe(
  type: PictureType,
  bytes: Uint8Array,
  tags: PictureTags,
  options: ReadOptions,
): Promise<Pick<Picture, 'metadata' | 'appliesLut'>> {
  return tags.metadata
    ? { metadata: tags.metadata, appliesLut: false }
    : openPicture(type, bytes, tags, options);
}

/**
 * Reads a file type's stored values with sharp, which decodes on the libuv thread pool. The engine is quicker at
 * plain PNG files, but sharp has the last word on any that it gives up.
 */
export function pictureReader(type: PictureType): Reader {
  return {
    blocking: false,
    recognises: (bytes) => type.recognises(bytes),
    async inspect(bytes: Uint8Array, options: ReadOptions): Promise<SourceInfo> {
      const tags = checkedTags(type, bytes, options);
      // First, since sharp inflates them to read the header.
      await type.checkNotes?.(bytes);
      const { metadata, appliesLut } = await describe(type, bytes, tags, options);
      type.checkSize?.(metadata, tags);
      return describePicture(type, metadata, tags, appliesLut, options);
    },
    async decode(
      bytes: Uint8Array,
      info: SourceInfo,
      options: ReadOptions,
      decodePng?: PngDecoder,
    ): Promise<Image[][]> {
      const tags = checkedTags(type, bytes, options);
      const appliesLut =
        options.profile === 'apply' && (await describe(type, bytes, tags, options)).appliesLut;
      const data = tags.plainPng && !appliesLut && (await decodePng?.(bytes, tags.plainPng));
      if (data) {
        const image = { ...shapeOf(info), data };
        await toFullRange(image, FORMATS[info.format].bits[0], tags.ranges);
        return [[image]];
      }
      await type.checkTexels?.(bytes);
      return [[await decodeImage(type, bytes, await openPicture(type, bytes, tags, options), info)]];
    },
  };
}
