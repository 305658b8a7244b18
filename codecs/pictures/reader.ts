import type { Metadata, Sharp, SharpOptions } from 'sharp';
import { TexkilnError } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats.ts';
import { checkLimit } from '../../core/limits.ts';
import type { SourceInfo } from '../../core/source.ts';
import { imageBytes, type Image } from '../../core/texture.ts';
import type { Reader, ReadOptions } from '../codec.ts';
import { brokenFile, withinFile } from '../refusals.ts';
import type { PictureTags, PictureType } from './picture-type.ts';
import { copyBytes, dropExtraChannels, joinGreyAndAlpha, narrowToHalves, scaleTo16Bits } from './samples.ts';
import { loadSharp } from './sharp-loader.ts';
import { describePicture } from './source-info.ts';

interface Picture {
  tags: PictureTags;
  metadata: Metadata;
  open: () => Sharp;
}

/** Runs a step that reads the file, and reports its failure as the file's fault. */
async function blamingFile<T>(type: PictureType, step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    const [reason] = (error as Error).message.replace('Input buffer has corrupt header: ', '').split('\n');
    if (/not configured|not implemented|unsupported JPEG data precision/i.test(reason)) {
      throw new TexkilnError(
        'unsupported-file',
        `the ${type.label} file uses a compression that cannot be read (${reason}); save it with a common one`,
        { cause: error },
      );
    }
    throw brokenFile(type.label, reason.trim() || 'the decoder gave no reason', error);
  }
}

async function patched(bytes: Uint8Array, { patches = [] }: PictureTags): Promise<Uint8Array> {
  if (patches.length === 0) return bytes;
  const copy = await copyBytes(bytes);
  for (const { offset, byte } of patches) copy[offset] = byte;
  return copy;
}

async function openPicture(type: PictureType, bytes: Uint8Array, { limits }: ReadOptions): Promise<Picture> {
  const tags = withinFile(type.label, () => type.readTags(bytes));
  if (tags.size) {
    checkLimit(limits, 'maxSize', 'width', tags.size.width);
    checkLimit(limits, 'maxSize', 'height', tags.size.height);
  }
  const [sharp, input] = await Promise.all([loadSharp(), patched(bytes, tags)]);
  const options: SharpOptions = {
    failOn: tags.failOn ?? type.failOn,
    unlimited: type.unlimited,
    limitInputPixels: false,
  };
  const metadata = await blamingFile(type, () => sharp(input, options).metadata());
  const open = (): Sharp => sharp(input, { ...options, ignoreIcc: metadata.space !== 'cmyk' });
  return { tags, metadata, open };
}

async function decodeFloats({ open, metadata: { space, channels } }: Picture): Promise<Uint8Array> {
  // Any change of colourspace would apply a curve to floats, and raw grey output drops its alpha.
  const stored = (): Sharp => open().toColourspace(space).raw({ depth: 'float' });
  if (channels !== 2) return (channels === 3 ? stored().ensureAlpha() : stored()).toBuffer();
  const [grey, alpha] = await Promise.all(
    [0, 1].map((band) =>
      stored()
        .extractChannel(band as 0 | 1)
        .toBuffer(),
    ),
  );
  return joinGreyAndAlpha(grey, alpha);
}

function decodeIntegers({ open }: Picture, { format }: SourceInfo): Promise<Uint8Array> {
  const { channels, bits } = FORMATS[format];
  if (channels === 1) return open().toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
  if (bits[0] === 16) return open().toColourspace('rgb16').ensureAlpha().raw({ depth: 'ushort' }).toBuffer();
  return open().toColourspace('srgb').ensureAlpha().raw().toBuffer();
}

async function decodeImage(type: PictureType, picture: Picture, info: SourceInfo): Promise<Image> {
  const { depth, bitsPerSample = 16 } = picture.metadata;
  const { format, width, height } = info;
  let data = await blamingFile(type, () =>
    depth === 'float' ? decodeFloats(picture) : decodeIntegers(picture, info),
  );
  if (depth === 'float' && picture.tags.halfFloat) data = await narrowToHalves(data);
  if (picture.metadata.channels > 4)
    data = await dropExtraChannels(data, width * height, FORMATS[format].bytes);
  if (depth === 'ushort' && bitsPerSample < 16) await scaleTo16Bits(data, bitsPerSample);
  if (data.length !== imageBytes(info)) throw brokenFile(type.label, 'its texels do not match its header');
  // A plain view, since `Buffer.slice` does not copy as callers would expect.
  return { format, width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
}

/** Reads a file type's stored values with sharp, which decodes on the libuv thread pool. */
export function pictureReader(type: PictureType): Reader {
  return {
    blocking: false,
    recognises: (bytes) => type.recognises(bytes),
    async inspect(bytes: Uint8Array, options: ReadOptions): Promise<SourceInfo> {
      const { metadata, tags } = await openPicture(type, bytes, options);
      return describePicture(type, metadata, tags);
    },
    async decode(bytes: Uint8Array, info: SourceInfo, options: ReadOptions): Promise<Image[][]> {
      return [[await decodeImage(type, await openPicture(type, bytes, options), info)]];
    },
  };
}
