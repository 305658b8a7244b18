import { FORMATS, type Format } from '../../core/formats.ts';
import type { LevelInfo } from '../../core/report.ts';
import { levelExtent, type Texture } from '../../core/texture.ts';
import type { EncodedFile, WriteOptions, Writer } from '../codec.ts';
import { writeBasisLz, type Etc1sImage } from './basis-lz.ts';
import { dataFormatDescriptor } from './dfd.ts';
import {
  GLOBAL_DATA_INDEX,
  IDENTIFIER,
  LEVEL_ENTRY_BYTES,
  LEVEL_INDEX_OFFSET,
  SUPERCOMPRESSION,
} from './container.ts';

function paddingAfter(length: number, alignment: number): number {
  return (alignment - (length % alignment)) % alignment;
}

function totalBytes(pieces: Uint8Array[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

/** The unit of endianness conversion: a channel, the whole word of a packed format, or a byte of a block. */
function typeSizeOf({ codec, vkName, bits }: Format): number {
  if (codec) return 1;
  return vkName.endsWith('PACK32') ? 4 : bits[0] / 8;
}

/** Entries are sorted by code point, which is the order of their UTF-8 bytes. */
function keyValueData(metadata: Record<string, string>): Uint8Array {
  const entries = Object.entries(metadata).map(([key, value]) => Buffer.from(`${key}\0${value}\0`));
  return Buffer.concat(
    entries
      .toSorted((a, b) => a.compare(b))
      .map((entry) => {
        const record = Buffer.alloc(4 + entry.length + paddingAfter(entry.length, 4));
        record.writeUInt32LE(entry.length);
        record.set(entry, 4);
        return record;
      }),
  );
}

function schemeOf({ codec }: Format, { compress }: WriteOptions): number {
  return SUPERCOMPRESSION[codec === 'etc1s' ? 'basis-lz' : compress ? 'zstd' : 'none'];
}

function withGlobalData(head: Buffer, data: Uint8Array): Buffer {
  const padding = new Uint8Array(paddingAfter(head.length, 8));
  head.writeBigUInt64LE(BigInt(head.length + padding.length), GLOBAL_DATA_INDEX);
  head.writeBigUInt64LE(BigInt(data.length), GLOBAL_DATA_INDEX + 8);
  return Buffer.concat([head, padding, data]);
}

/** Everything before the first level, with the level index left blank. */
function fileHead(texture: Texture, options: WriteOptions): Buffer {
  const { metadata, hasAlpha } = options;
  const format = FORMATS[texture.format];
  const descriptor = dataFormatDescriptor(texture, hasAlpha);
  const faces = texture.cube ? 6 : 1;
  const orientation = (texture.bottomUp ? 'ru' : 'rd') + (texture.depth ? 'i' : '');
  const keyValues = keyValueData({ ...metadata, KTXorientation: orientation });
  const descriptorOffset = LEVEL_INDEX_OFFSET + LEVEL_ENTRY_BYTES * texture.levelCount;
  const fields = {
    vkFormat: format.vkFormat,
    typeSize: typeSizeOf(format),
    pixelWidth: texture.width,
    pixelHeight: texture.height,
    pixelDepth: texture.depth ?? 0,
    layerCount: texture.array || texture.layers > faces ? texture.layers / faces : 0,
    faceCount: faces,
    levelCount: texture.levelCount,
    supercompressionScheme: schemeOf(format, options),
    dfdByteOffset: descriptorOffset,
    dfdByteLength: descriptor.length,
    kvdByteOffset: descriptorOffset + descriptor.length,
    kvdByteLength: keyValues.length,
  };
  const header = Buffer.alloc(descriptorOffset);
  header.write(IDENTIFIER, 'latin1');
  for (const [index, value] of Object.values(fields).entries()) {
    header.writeUInt32LE(value, IDENTIFIER.length + 4 * index);
  }
  const head = Buffer.concat([header, descriptor, keyValues]);
  return format.codec === 'etc1s'
    ? withGlobalData(head, writeBasisLz(texture.images as Etc1sImage[][]))
    : head;
}

/** Lays a texture out as a KTX 2.0 file, which stores its smallest level first. */
export async function writeKtx2(texture: Texture, options: WriteOptions): Promise<EncodedFile> {
  const { compress } = options;
  const plain = texture.images.map((layers) => layers.map((image) => image.data));
  const stored = compress ? await Promise.all(plain.map(async (layers) => [await compress(layers)])) : plain;
  // Levels align to lcm(block size, 4), and every block size is a power of two.
  const { bytes, codec } = FORMATS[texture.format];
  const alignment = compress || codec === 'etc1s' ? 1 : Math.max(bytes, 4);

  const head = fileHead(texture, options);
  const pieces: Uint8Array[] = [head];
  const levels: LevelInfo[] = [];
  let offset = head.length;
  for (let level = texture.levelCount - 1; level >= 0; level--) {
    const padding = paddingAfter(offset, alignment);
    if (padding > 0) pieces.push(new Uint8Array(padding));
    offset += padding;
    const byteLength = totalBytes(stored[level]);
    const inflated = codec === 'etc1s' ? 0 : totalBytes(plain[level]);
    for (const [index, value] of [offset, byteLength, inflated].entries()) {
      head.writeBigUInt64LE(BigInt(value), LEVEL_INDEX_OFFSET + LEVEL_ENTRY_BYTES * level + 8 * index);
    }
    levels.unshift({ ...levelExtent(texture, level), layers: texture.layers, offset, byteLength });
    pieces.push(...stored[level]);
    offset += byteLength;
  }
  return { pieces, levels };
}

export const writer: Writer = { blocking: false, write: writeKtx2 };
