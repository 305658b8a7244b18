// How a KTX2 file describes blocks: Khronos Data Format Specification 1.3, "Colour models for compressed formats".

import { BLOCK_SIDE, blockBytes, type BlockCodec, type BlockFormat } from '../../core/block-formats.ts';
import { FORMATS } from '../../core/formats.ts';
import type { TextureHeader } from '../../core/texture.ts';
import { dataFormatDescriptor } from '../ktx2/dfd.ts';
import type { TexelLayout } from '../ktx2/writer.ts';

const MODELS: Record<BlockCodec, number> = {
  bc1: 128,
  bc3: 130,
  bc4: 131,
  bc5: 132,
  bc7: 134,
  astc: 162,
  uastc: 166,
};
const CHANNEL = { color: 0, green: 1, bc1WithAlpha: 1, uastcWithAlpha: 3, alpha: 15 };
const LINEAR = 0x10;
const HEAD_BYTES = 28;
const SAMPLE_BYTES = 16;

/** The channel id and qualifiers of each equal part of a block. */
function sampleTypes({ codec, vkName, texels }: BlockFormat, hasAlpha: boolean): number[] {
  switch (codec) {
    case 'bc1':
      return [vkName.includes('RGBA') ? CHANNEL.bc1WithAlpha : CHANNEL.color];
    case 'bc3':
      return [CHANNEL.alpha | (FORMATS[texels].encoding === 'srgb' ? LINEAR : 0), CHANNEL.color];
    case 'bc5':
      return [CHANNEL.color, CHANNEL.green];
    case 'uastc':
      return [hasAlpha ? CHANNEL.uastcWithAlpha : CHANNEL.color];
    default:
      return [CHANNEL.color];
  }
}

/** `header` is that of the texels before compression. `hasAlpha` tells a loader what to transcode UASTC to. */
export function blockLayout(header: TextureHeader, format: BlockFormat, hasAlpha: boolean): TexelLayout {
  const types = sampleTypes(format, hasAlpha);
  const bytes = blockBytes(format);
  const descriptor = Buffer.alloc(HEAD_BYTES + SAMPLE_BYTES * types.length);
  // The version, primaries, transfer function and flags are those of the texels.
  descriptor.set(dataFormatDescriptor(header).subarray(0, HEAD_BYTES));
  descriptor.writeUInt32LE(descriptor.length, 0);
  descriptor.writeUInt16LE(descriptor.length - 4, 10);
  descriptor.writeUInt8(MODELS[format.codec], 12);
  descriptor.fill(BLOCK_SIDE - 1, 16, 18);
  descriptor.writeUInt8(bytes, 20);
  const bits = (8 * bytes) / types.length;
  for (const [index, type] of types.entries()) {
    const start = HEAD_BYTES + SAMPLE_BYTES * index;
    descriptor.writeUInt16LE(bits * index, start);
    descriptor.writeUInt8(bits - 1, start + 2);
    descriptor.writeUInt8(type, start + 3);
    descriptor.writeUInt32LE(0xffff_ffff, start + 12);
  }
  return { vkFormat: format.vkFormat, typeSize: 1, bytes, descriptor };
}
