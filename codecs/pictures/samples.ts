import { FORMATS, type FormatName } from '../../core/formats.ts';
import type { Shape } from '../../core/texture.ts';
import { inSlices } from '../slices.ts';

export async function copyBytes(bytes: Uint8Array, length = bytes.length): Promise<Uint8Array> {
  const copy = new Uint8Array(length);
  await inSlices(bytes.length, (start, end) => copy.set(bytes.subarray(start, end), start));
  return copy;
}

/** The float16 that a float32 was widened from. Nothing needs rounding. */
function halfBits(single: number): number {
  const sign = (single >>> 16) & 0x8000;
  const exponent = ((single >>> 23) & 0xff) - 127;
  const fraction = single & 0x7f_ffff;
  if (exponent > 15) return sign | 0x7c00 | (fraction >>> 13);
  if (exponent >= -14) return sign | ((exponent + 15) << 10) | (fraction >>> 13);
  return exponent < -24 ? sign : sign | ((fraction | 0x80_0000) >>> (-1 - exponent));
}

export async function narrowToHalves(bytes: Uint8Array): Promise<Uint8Array> {
  const singles = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const halves = new Uint16Array(singles.length);
  await inSlices(singles.length, (start, end) => {
    for (let i = start; i < end; i++) halves[i] = halfBits(singles[i]);
  });
  return new Uint8Array(halves.buffer);
}

const SAMPLE_ARRAYS = { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array };
const OPAQUE: Partial<Record<FormatName, number>> = {
  rgba8unorm: 0xff,
  rgba16unorm: 0xffff,
  rgba16float: 0x3c00,
  rgba32float: 0x3f80_0000,
};

/** Joins planes of grey and alpha, of RGB or of RGBA into four channels. */
export async function joinPlanes(planes: Uint8Array[], format: FormatName): Promise<Uint8Array> {
  const Samples = SAMPLE_ARRAYS[FORMATS[format].bits[0] as 8 | 16 | 32];
  const texels = planes[0].length / Samples.BYTES_PER_ELEMENT;
  const views = planes.map(
    ({ buffer, byteOffset }) => new Samples(buffer as ArrayBuffer, byteOffset, texels),
  );
  const [red, green, blue] = views.length === 2 ? [views[0], views[0], views[0]] : views;
  const [alpha, opaque] = [views.length === 3 ? undefined : views.at(-1), OPAQUE[format] ?? 0];
  const rgba = new Samples(4 * texels);
  await inSlices(texels, (start, end) => {
    for (let i = start; i < end; i++) {
      rgba[4 * i] = red[i];
      rgba[4 * i + 1] = green[i];
      rgba[4 * i + 2] = blue[i];
      rgba[4 * i + 3] = alpha ? alpha[i] : opaque;
    }
  });
  return new Uint8Array(rgba.buffer);
}

/** Keeps R, G and B, and the channel that lies `alphaIndex` channels after them. */
export async function dropExtraChannels(
  bytes: Uint8Array,
  { format, width, height }: Shape,
  alphaIndex = 0,
): Promise<Uint8Array> {
  const [texels, keptBytes] = [width * height, FORMATS[format].bytes];
  const stride = bytes.length / texels;
  if (stride === keptBytes) return bytes;
  const sampleBytes = keptBytes / 4;
  const places = Array.from(
    { length: keptBytes },
    (_, byte) => byte + (byte < 3 * sampleBytes ? 0 : alphaIndex * sampleBytes),
  );
  const kept = new Uint8Array(texels * keptBytes);
  await inSlices(texels, (start, end) => {
    for (let i = start; i < end; i++) {
      for (let byte = 0; byte < keptBytes; byte++)
        kept[i * keptBytes + byte] = bytes[i * stride + places[byte]];
    }
  });
  return kept;
}
