import { FORMATS, type Format } from '../../core/formats.ts';
import { imageBytes, type Image } from '../../core/texture.ts';
import { basisFailure, loadBasis, type BasisEncoder } from './module.ts';

// Values of Basis Universal's enumerations.
const FORMAT_MODE = { uastc: 1, astc: 19 };
const UASTC_LEVEL_FASTER = 1;
const BC7_NON_ANALYTICAL = 2;

const HEADER_ROOM = 4096;

/** The encoder takes only RGBA. Its BC1 is opaque. */
function asRgba({ format, data, width, height }: Image, { codec }: Format): Uint8Array {
  const { channels } = FORMATS[format];
  const kept = codec === 'bc1' ? 3 : channels;
  if (kept === 4) return data;
  const rgba = new Uint8Array(4 * width * height).fill(255);
  for (let texel = 0; texel < width * height; texel++) {
    for (let channel = 0; channel < kept; channel++)
      rgba[4 * texel + channel] = data[channels * texel + channel];
  }
  return rgba;
}

/** Writes a one-level KTX2 or DDS file, and returns its length. Either ends with the blocks. */
function writeFile(encoder: BasisEncoder, { codec, encoding }: Format, file: Uint8Array): number {
  encoder.setStatusOutput(false);
  encoder.setMipGen(false);
  encoder.setPerceptual(false);
  encoder.setLDRChannelWeights(1, 1, 1, 1);
  // ASTC interpolates differently in its sRGB formats.
  encoder.setKTX2AndBasisSRGBTransferFunc(encoding === 'srgb');
  if (codec === 'uastc' || codec === 'astc') {
    encoder.setFormatMode(FORMAT_MODE[codec]);
    encoder.setPackUASTCFlags(UASTC_LEVEL_FASTER);
    encoder.setCreateKTX2File(true);
    encoder.setKTX2UASTCSupercompression(false);
    return encoder.encode(file);
  }
  encoder.setDDSFormat(codec!);
  encoder.setDDSBC7FLevel(BC7_NON_ANALYTICAL);
  return encoder.encodeToDDS(file);
}

/** It blocks, so call it on a worker thread. */
export async function encodeBlocks(texels: Image, format: Format): Promise<Image> {
  const { width, height } = texels;
  const shape = { format: format.name, width, height };
  const file = new Uint8Array(HEADER_ROOM + imageBytes(shape));
  const encoder = new (await loadBasis()).BasisEncoder();
  try {
    const length =
      encoder.setSliceSourceImage(0, asRgba(texels, format), width, height, 0) &&
      writeFile(encoder, format, file);
    if (!length) throw basisFailure('encode', format);
    return { ...shape, data: file.slice(length - imageBytes(shape), length) };
  } finally {
    encoder.delete();
  }
}
