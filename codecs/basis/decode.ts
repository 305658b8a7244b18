import { FORMATS } from '../../core/formats.ts';
import { createImage, type Image } from '../../core/texture.ts';
import { writeKtx2 } from '../ktx2/writer.ts';
import { plainSource } from '../plain-source.ts';
import { basisFailure, loadBasis } from './module.ts';

const TRANSCODE_TO_RGBA8 = 13;

/** Of ASTC or UASTC. It blocks, so call it on a worker thread. */
export async function decodeBlocks(blocks: Image): Promise<Image> {
  const format = FORMATS[blocks.format];
  const texels = createImage({ ...blocks, format: format.texels });
  // Basis Universal decodes only whole files.
  const texture = { ...plainSource('ktx2', blocks), images: [[blocks]] };
  const { pieces } = await writeKtx2(texture, { metadata: {}, hasAlpha: true });
  const file = new (await loadBasis()).KTX2File(Buffer.concat(pieces));
  try {
    if (!file.startTranscoding() || !file.transcodeImage(texels.data, 0, 0, 0, TRANSCODE_TO_RGBA8, 0, -1, -1))
      throw basisFailure('decode', format);
  } finally {
    file.close();
    file.delete();
  }
  return texels;
}
