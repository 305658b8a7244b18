import { compressedBytes, type BlockFormat } from '../../core/block-formats.ts';
import { TexkilnError } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats.ts';
import type { Image } from '../../core/texture.ts';
import { loadBasis, type Basis, type BasisEncoder } from './module.ts';

export interface CompressedStrip {
  blocks: Uint8Array;
  /** For R, G, B and A: the sum of squared differences between the decoded blocks and the texels, in codes. */
  squaredErrors: number[];
  /** Some texel's alpha is below 1, and the format stores that. */
  hasAlpha: boolean;
}

// Values of Basis Universal's enumerations.
const FORMAT_MODE = { uastc: 1, astc: 19 };
const UASTC_LEVEL_FASTER = 1;
const BC7_NON_ANALYTICAL = 2;
const TRANSCODE_TO_RGBA8 = 13;

const HEADER_ROOM = 4096;

/** The encoder takes only RGBA. Its BC1 is opaque. */
function asRgba({ format, data, width, height }: Image, { codec }: BlockFormat): Uint8Array {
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
function writeFile(encoder: BasisEncoder, { codec, texels }: BlockFormat, file: Uint8Array): number {
  encoder.setStatusOutput(false);
  encoder.setMipGen(false);
  encoder.setPerceptual(false);
  encoder.setLDRChannelWeights(1, 1, 1, 1);
  // ASTC interpolates differently in its sRGB formats.
  encoder.setKTX2AndBasisSRGBTransferFunc(FORMATS[texels].encoding === 'srgb');
  if (codec === 'uastc' || codec === 'astc') {
    encoder.setFormatMode(FORMAT_MODE[codec]);
    encoder.setPackUASTCFlags(UASTC_LEVEL_FASTER);
    encoder.setCreateKTX2File(true);
    encoder.setKTX2UASTCSupercompression(false);
    return encoder.encode(file);
  }
  encoder.setDDSFormat(codec);
  encoder.setDDSBC7FLevel(BC7_NON_ANALYTICAL);
  return encoder.encodeToDDS(file);
}

function failure({ codec }: BlockFormat, action: string): TexkilnError {
  return new TexkilnError('internal', `Basis Universal could not ${action} ${codec}; use another format`);
}

function encodeFile(
  basis: Basis,
  rgba: Uint8Array,
  { width, height }: Image,
  format: BlockFormat,
): Uint8Array {
  const file = new Uint8Array(HEADER_ROOM + compressedBytes(format, width, height));
  const encoder = new basis.BasisEncoder();
  try {
    const length = encoder.setSliceSourceImage(0, rgba, width, height, 0) && writeFile(encoder, format, file);
    if (!length) throw failure(format, 'encode');
    return file.subarray(0, length);
  } finally {
    encoder.delete();
  }
}

function decodeFile(
  basis: Basis,
  file: Uint8Array,
  { width, height }: Image,
  format: BlockFormat,
): Uint8Array {
  const rgba = new Uint8Array(4 * width * height);
  const opened = format.codec in FORMAT_MODE ? new basis.KTX2File(file) : new basis.DDSFile(file);
  try {
    if (!opened.startTranscoding() || !opened.transcodeImage(rgba, 0, 0, 0, TRANSCODE_TO_RGBA8, 0, -1, -1))
      throw failure(format, 'decode');
    return rgba;
  } finally {
    opened.close();
    opened.delete();
  }
}

/** Compresses some rows of a level, and measures the loss. It blocks, so call it on a worker thread. */
export async function compressStrip(strip: Image, format: BlockFormat): Promise<CompressedStrip> {
  const basis = await loadBasis();
  const rgba = asRgba(strip, format);
  const file = encodeFile(basis, rgba, strip, format);
  const decoded = decodeFile(basis, file, strip, format);
  const squaredErrors = [0, 0, 0, 0];
  let hasAlpha = false;
  for (let at = 0; at < rgba.length; at++) {
    squaredErrors[at % 4] += (decoded[at] - rgba[at]) ** 2;
    hasAlpha ||= at % 4 === 3 && rgba[at] < 255;
  }
  return { blocks: file.slice(-compressedBytes(format, strip.width, strip.height)), squaredErrors, hasAlpha };
}
