// Basis Universal decodes only whole files, so blocks are wrapped in one: DDS for BCn, and KTX2 for the others.

import { FORMATS, type BlockCodec } from '../../core/formats.ts';
import { createImage, type Image } from '../../core/texture.ts';
import { writeKtx2 } from '../ktx2/writer.ts';
import { plainSource } from '../plain-source.ts';
import { basisFailure, loadBasis, type Basis, type BasisFile } from './module.ts';

const TRANSCODE_TO_RGBA8 = 13;

const DXGI_FORMATS: Partial<Record<BlockCodec, number>> = { bc1: 71, bc3: 77, bc4: 80, bc5: 83, bc7: 98 };

/** The magic, DDS_HEADER and DDS_HEADER_DXT10 of one 2D image. */
function ddsHeader({ width, height }: Image, dxgiFormat: number): Uint8Array {
  const header = Buffer.alloc(148);
  header.write('DDS ');
  header.write('DX10', 84);
  const words = {
    4: 124,
    8: 0x1007,
    12: height,
    16: width,
    76: 32,
    80: 4,
    108: 0x1000,
    128: dxgiFormat,
    132: 3,
    140: 1,
  };
  for (const [offset, word] of Object.entries(words)) header.writeUInt32LE(word, Number(offset));
  return header;
}

async function openAsFile(basis: Basis, blocks: Image): Promise<BasisFile> {
  const dxgiFormat = DXGI_FORMATS[FORMATS[blocks.format].codec!];
  if (dxgiFormat) return new basis.DDSFile(Buffer.concat([ddsHeader(blocks, dxgiFormat), blocks.data]));
  const texture = { ...plainSource('ktx2', blocks), images: [[blocks]] };
  const { pieces } = await writeKtx2(texture, { metadata: {}, hasAlpha: true });
  return new basis.KTX2File(Buffer.concat(pieces));
}

/** It blocks, so call it on a worker thread. */
export async function decodeBlocks(blocks: Image): Promise<Image> {
  const format = FORMATS[blocks.format];
  const rgba = new Uint8Array(4 * blocks.width * blocks.height);
  const file = await openAsFile(await loadBasis(), blocks);
  try {
    if (!file.startTranscoding() || !file.transcodeImage(rgba, 0, 0, 0, TRANSCODE_TO_RGBA8, 0, -1, -1))
      throw basisFailure('decode', format);
  } finally {
    file.close();
    file.delete();
  }
  if (format.channels === 4) return { ...blocks, format: format.texels, data: rgba };
  const texels = createImage({ ...blocks, format: format.texels });
  for (let at = 0; at < texels.data.length; at++)
    texels.data[at] = rgba[4 * Math.floor(at / format.channels) + (at % format.channels)];
  return texels;
}
