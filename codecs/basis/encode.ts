import { TexkilnError } from '../../core/errors.ts';
import type { Format } from '../../core/formats.ts';
import { imageBytes, type Image } from '../../core/texture.ts';
import { loadBasis, type BasisEncoder } from './module.ts';

// Values of Basis Universal's enumerations.
const FORMAT_MODE = { uastc: 1, astc: 19 };
const UASTC_LEVEL_FASTER = 1;

const HEADER_ROOM = 4096;

/** Writes a one-level KTX2 file, which ends with the blocks, and returns its length. */
function writeFile(encoder: BasisEncoder, { codec, encoding }: Format, file: Uint8Array): number {
  encoder.setStatusOutput(false);
  encoder.setMipGen(false);
  encoder.setPerceptual(false);
  encoder.setLDRChannelWeights(1, 1, 1, 1);
  // ASTC interpolates differently in its sRGB formats.
  encoder.setKTX2AndBasisSRGBTransferFunc(encoding === 'srgb');
  encoder.setFormatMode(codec === 'astc' ? FORMAT_MODE.astc : FORMAT_MODE.uastc);
  encoder.setPackUASTCFlags(UASTC_LEVEL_FASTER);
  encoder.setCreateKTX2File(true);
  encoder.setKTX2UASTCSupercompression(false);
  return encoder.encode(file);
}

/** From RGBA8 to ASTC or UASTC. It blocks, so call it on a worker thread. */
export async function encodeBlocks(texels: Image, format: Format): Promise<Image> {
  const { width, height } = texels;
  const shape = { format: format.name, width, height };
  const file = new Uint8Array(HEADER_ROOM + imageBytes(shape));
  const encoder = new (await loadBasis()).BasisEncoder();
  try {
    const length =
      encoder.setSliceSourceImage(0, texels.data, width, height, 0) && writeFile(encoder, format, file);
    if (!length)
      throw new TexkilnError(
        'internal',
        `Basis Universal could not encode ${format.codec}; use another format`,
      );
    return { ...shape, data: file.slice(length - imageBytes(shape), length) };
  } finally {
    encoder.delete();
  }
}
