// How a texture file stores its texels, and how they become those of one of our formats.

import { FORMATS, storesAlpha, type Format, type FormatName } from '../core/formats.ts';
import type { SourceInfo } from '../core/source.ts';
import { createImage, rowBytes, type Image, type Size } from '../core/texture.ts';
import { nameOfMasks, unpackedFormat, unpacker, type BitMasks } from './bit-masks.ts';

/** A file's texel or block is that of `format`, or its first `channels` channels, or else has `masks`. */
export interface TexelLayout {
  format: Format;
  /** 4 only where the file has alpha. */
  channels: number;
  bytes: number;
  masks?: BitMasks;
  /** Where it is not the format's. */
  name?: string;
}

export function ownLayout(name: FormatName): TexelLayout {
  const format = FORMATS[name];
  return { format, channels: storesAlpha(format) ? 4 : Math.min(format.channels, 3), bytes: format.bytes };
}

/** Named as WebGPU would name it, such as `rgb8unorm`. */
export function firstChannels(whole: FormatName, channels: number): TexelLayout {
  const format = FORMATS[whole];
  const name = whole.slice(0, channels) + whole.slice(4);
  return { format, channels, bytes: (format.bytes / 4) * channels, name };
}

export function maskedLayout(masks: BitMasks, srgb = false): TexelLayout {
  const format = FORMATS[srgb ? 'rgba8unorm-srgb' : unpackedFormat(masks)];
  return { format, channels: masks.masks[3] ? 4 : 3, bytes: masks.bytes, masks, name: nameOfMasks(masks) };
}

/** An image can be used where it lies. */
export function isOwn({ format, bytes, masks }: TexelLayout): boolean {
  return bytes === format.bytes && !masks;
}

export function describeLayout({
  format,
  channels,
  name,
}: TexelLayout): Pick<SourceInfo, 'format' | 'blocks' | 'storedFormat' | 'hasAlpha'> {
  return {
    format: format.texels,
    hasAlpha: channels === 4,
    ...(format.codec && { blocks: format.name }),
    ...(name && { storedFormat: name }),
  };
}

/** The bytes of a row of blocks in the file, if it is not padded, and the number of such rows. */
export function storedRows(
  { format, bytes }: TexelLayout,
  { width, height }: Size,
): { pitch: number; rows: number } {
  return {
    pitch: Math.ceil(width / format.blockWidth) * bytes,
    rows: Math.ceil(height / format.blockHeight),
  };
}

/** The bits of 1 in a channel of a format with equal channels. */
function one({ encoding, bits: [bits] }: Format): number {
  if (encoding === 'float') return bits === 16 ? 0x3c00 : 0x3f80_0000;
  if (encoding === 'uint' || encoding === 'sint') return 1;
  return 2 ** (encoding === 'snorm' ? bits - 1 : bits) - 1;
}

/** Missing channels are what a GPU samples: 0 for colour and 1 for alpha. */
function addChannels(image: Image, stored: Uint8Array, pitch: number, { format, bytes }: TexelLayout): void {
  const { width, height, data } = image;
  const blank = Buffer.alloc(format.bytes);
  blank.writeUIntLE(one(format), format.offsets[3] / 8, format.bits[3] / 8);
  Buffer.from(data.buffer).fill(blank);
  for (let row = 0, to = 0; row < height; row++) {
    for (let from = row * pitch, end = from + width * bytes; from < end; from += bytes, to += format.bytes) {
      for (let byte = 0; byte < bytes; byte++) data[to + byte] = stored[from + byte];
    }
  }
}

/** Makes images in the layout's format that own their memory, so that they leave a thread uncopied. */
export function imageCopier(layout: TexelLayout): (stored: Uint8Array, size: Size) => Image {
  const unpack = layout.masks && unpacker(layout.masks);
  return (stored, size) => {
    const image = createImage({ ...size, format: layout.format.name });
    const { rows } = storedRows(layout, size);
    const [pitch, length] = [stored.length / rows, rowBytes(image)];
    if (unpack) unpack(image, stored, 0, pitch);
    else if (!isOwn(layout)) addChannels(image, stored, pitch, layout);
    else
      for (let row = 0; row < rows; row++)
        image.data.set(stored.subarray(row * pitch, row * pitch + length), row * length);
    return image;
  };
}
