import { TRANSFERS } from '../../core/color/curve.ts';
import { CHROMATICITIES, spaceOf, type ColorSpace } from '../../core/color/space.ts';
import { FORMATS } from '../../core/formats.ts';
import type { Image, Texture } from '../../core/texture.ts';
import type { EncodedFile, Writer } from '../codec.ts';
import { oneImageFile } from '../one-image.ts';
import { copyBytes } from '../pictures/samples.ts';
import { loadSharp } from '../pictures/sharp-loader.ts';
import { withColorChunk } from './color-chunk.ts';
import { inSlices } from '../slices.ts';

type Samples = Uint8Array | Uint16Array;

async function storedSamples({ format, data }: Image): Promise<Samples> {
  if (FORMATS[format].bits[0] === 8) return data;
  const aligned = data.byteOffset % 2 === 0 ? data : await copyBytes(data);
  return new Uint16Array(aligned.buffer, aligned.byteOffset, aligned.length / 2);
}

/** Puts samples in RGBA order, `channels` a texel. Those that the image lacks are 0. */
async function pictureSamples(image: Image, channels: number): Promise<Samples> {
  const { bits, offsets } = FORMATS[image.format];
  const stored = await storedSamples(image);
  if (channels === bits.length && offsets[0] === 0) return stored;
  const texels = image.width * image.height;
  const samples = new (bits[0] === 8 ? Uint8Array : Uint16Array)(texels * channels);
  await inSlices(texels, (start, end) => {
    for (const [channel, offset] of offsets.entries()) {
      const source = offset / bits[0];
      for (let i = start; i < end; i++) samples[i * channels + channel] = stored[i * bits.length + source];
    }
  });
  return samples;
}

/** A PNG without a tag is read as sRGB, so any other colour needs one. */
function spaceToTag({ format, primaries }: Texture): ColorSpace | undefined {
  const srgb = FORMATS[format].encoding === 'srgb';
  if (primaries === 'unspecified' || (primaries === 'bt709' && srgb)) return undefined;
  return spaceOf(CHROMATICITIES[primaries], srgb ? TRANSFERS.srgb : TRANSFERS.linear);
}

/** Writes one image's stored values. sharp encodes on the libuv thread pool. */
export async function writePng(texture: Texture): Promise<EncodedFile> {
  const [[image]] = texture.images;
  const { width, height } = image;
  const { bits } = FORMATS[image.format];
  // As grey and alpha, two channels would come back from any reader as (R, R, R, G).
  const channels = (bits.length === 2 ? 3 : bits.length) as 1 | 3 | 4;
  const [grey, color] = bits[0] === 8 ? ['b-w', 'srgb'] : ['grey16', 'rgb16'];
  const [sharp, samples] = await Promise.all([loadSharp(), pictureSamples(image, channels)]);
  const file = await sharp(samples, { raw: { width, height, channels }, limitInputPixels: false })
    .toColorspace(channels === 1 ? grey : color)
    .png({ adaptiveFiltering: true })
    .toBuffer();
  const space = texture.space ?? spaceToTag(texture);
  return oneImageFile(image, space ? await withColorChunk(file, space, channels === 1) : file);
}

export const writer: Writer = { blocking: false, write: writePng };
