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

/** Joins a grey and an alpha plane of float32 into RGBA. */
export async function joinGreyAndAlpha(greyBytes: Uint8Array, alphaBytes: Uint8Array): Promise<Uint8Array> {
  const [grey, alpha] = [greyBytes, alphaBytes].map(
    (plane) => new Uint32Array(plane.buffer, plane.byteOffset, plane.length / 4),
  );
  const rgba = new Uint32Array(grey.length * 4);
  await inSlices(grey.length, (start, end) => {
    for (let i = start; i < end; i++) {
      rgba[4 * i] = rgba[4 * i + 1] = rgba[4 * i + 2] = grey[i];
      rgba[4 * i + 3] = alpha[i];
    }
  });
  return new Uint8Array(rgba.buffer);
}

/** Keeps the first `keptBytes` of each texel. */
export async function dropExtraChannels(
  bytes: Uint8Array,
  texels: number,
  keptBytes: number,
): Promise<Uint8Array> {
  const stride = bytes.length / texels;
  if (stride === keptBytes) return bytes;
  const kept = new Uint8Array(texels * keptBytes);
  await inSlices(texels, (start, end) => {
    for (let i = start; i < end; i++) {
      for (let byte = 0; byte < keptBytes; byte++) kept[i * keptBytes + byte] = bytes[i * stride + byte];
    }
  });
  return kept;
}
