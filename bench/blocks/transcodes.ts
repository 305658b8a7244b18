// UASTC as a loader transcodes it for a GPU that has neither ASTC nor BC7. The blocks' hints decide how good that is.

import assert from 'node:assert/strict';
import { loadBasis } from '../../codecs/basis/module.ts';
import { writeKtx2 } from '../../codecs/ktx2/writer.ts';
import { plainSource } from '../../codecs/plain-source.ts';
import type { FormatName } from '../../core/formats.ts';
import { createImage, type Image } from '../../core/texture.ts';
import { decodeBlocks } from '../../engine/kernels/decode/decode.ts';
import { texelReader, type TexelReader } from '../../oracle/texels.ts';

export interface Transcode {
  name: string;
  /** In Basis Universal's enumeration. */
  target: number;
  format: FormatName;
  channels: number;
}

/** An ETC1 block is an ETC2 block too. */
export const TRANSCODES: Transcode[] = [
  { name: 'ETC1', target: 0, format: 'etc2-rgb8unorm', channels: 3 },
  { name: 'ETC2', target: 1, format: 'etc2-rgba8unorm', channels: 4 },
  { name: 'BC1', target: 2, format: 'bc1-rgb-unorm', channels: 3 },
];

export async function transcoded(uastc: Image, { name, target, format }: Transcode): Promise<TexelReader> {
  const texture = { ...plainSource('ktx2', uastc), images: [[uastc]] };
  const { pieces } = await writeKtx2(texture, { metadata: {}, hasAlpha: true });
  const blocks = createImage({ ...uastc, format });
  const file = new (await loadBasis()).KTX2File(Buffer.concat(pieces));
  const done =
    file.startTranscoding() && file.transcodeImageWithFlags(blocks.data, 0, 0, 0, target, 0, -1, -1);
  file.close();
  file.delete();
  assert.ok(done, `Basis Universal did not transcode the blocks to ${name}`);
  return texelReader(await decodeBlocks(blocks));
}
