import { deflateSync } from '../zlib.ts';
import { CHROMATICITIES, chromaticitiesOf } from '../../core/color/space.ts';
import { FORMATS } from '../../core/formats.ts';
import { rowBytes, type Image, type Texture } from '../../core/texture.ts';
import type { EncodedFile, Writer } from '../codec.ts';
import { COMPRESSIONS } from './chunks.ts';
import { toDifferences } from './compression/zip.ts';
import { MAGIC, SAMPLE_TYPES, VERSION } from './header.ts';
import { oneImageFile } from '../one-image.ts';

const ZIP = 3;
const { lines: LINES } = COMPRESSIONS[ZIP];
/** OpenEXR's own default. */
const DEFLATE_LEVEL = 4;

function integers(...values: number[]): Buffer {
  return Buffer.from(Int32Array.from(values).buffer);
}

function floats(...values: number[]): Buffer {
  return Buffer.from(Float32Array.from(values).buffer);
}

function attribute(name: string, type: string, value: Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(`${name}\0${type}\0`), integers(value.length), value]);
}

/** Channels are stored in the order of their names, which is the reverse of RGBA. */
function channelList({ format }: Texture): Buffer {
  const { channels, bits, encoding } = FORMATS[format];
  const floatType = bits[0] === 16 ? 'half' : 'float';
  const type = SAMPLE_TYPES.indexOf(encoding === 'uint' ? 'uint' : floatType);
  const names = ['R', 'G', 'B', 'A'].slice(0, channels).toReversed();
  return Buffer.concat([
    ...names.flatMap((name) => [Buffer.from(`${name}\0`), integers(type, 0, 1, 1)]),
    Buffer.of(0),
  ]);
}

/** A file without them is Rec. 709. */
function chromaticities({ primaries, space }: Texture): number[] | undefined {
  if (primaries === 'unspecified') return space && chromaticitiesOf(space);
  return primaries === 'bt709' ? undefined : CHROMATICITIES[primaries];
}

function fileHeader(texture: Texture): Buffer {
  const { width, height } = texture;
  const window = integers(0, 0, width - 1, height - 1);
  const tagged = chromaticities(texture);
  return Buffer.concat([
    Buffer.from(MAGIC),
    integers(VERSION),
    attribute('channels', 'chlist', channelList(texture)),
    ...(tagged ? [attribute('chromaticities', 'chromaticities', floats(...tagged))] : []),
    attribute('compression', 'compression', Buffer.of(ZIP)),
    attribute('dataWindow', 'box2i', window),
    attribute('displayWindow', 'box2i', window),
    attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    attribute('pixelAspectRatio', 'float', floats(1)),
    attribute('screenWindowCenter', 'v2f', floats(0, 0)),
    attribute('screenWindowWidth', 'float', floats(1)),
    Buffer.of(0),
  ]);
}

/** Rearranges whole rows so that each holds one channel after another. */
function toScanlines(rows: Uint8Array, { format, width }: Image): Uint8Array {
  const { channels, bits } = FORMATS[format];
  const Samples = bits[0] === 16 ? Uint16Array : Uint32Array;
  const texels = new Samples(new Uint8Array(rows).buffer);
  const scanlines = new Samples(texels.length);
  for (let row = 0, to = 0; row < texels.length; row += width * channels) {
    for (let channel = channels - 1; channel >= 0; channel--) {
      for (let x = 0; x < width; x++) scanlines[to++] = texels[row + x * channels + channel];
    }
  }
  return new Uint8Array(scanlines.buffer);
}

function chunkAt(image: Image, y: number): Uint8Array[] {
  const plain = toScanlines(image.data.subarray(y * rowBytes(image), (y + LINES) * rowBytes(image)), image);
  const deflated = deflateSync(toDifferences(plain), { level: DEFLATE_LEVEL });
  const data = deflated.length < plain.length ? deflated : plain;
  return [integers(y, data.length), data];
}

/** Writes one image's stored bits as ZIP-compressed scanlines. */
export async function writeExr(texture: Texture): Promise<EncodedFile> {
  const [[image]] = texture.images;
  const header = fileHeader(texture);
  const chunks = Array.from({ length: Math.ceil(image.height / LINES) }, (_, index) =>
    chunkAt(image, index * LINES),
  );
  const table = Buffer.alloc(8 * chunks.length);
  let length = header.length + table.length;
  for (const [index, [start, data]] of chunks.entries()) {
    table.writeBigUInt64LE(BigInt(length), 8 * index);
    length += start.length + data.length;
  }
  // One piece that owns its memory leaves the thread without a copy.
  const file = new Uint8Array(length);
  let offset = 0;
  for (const piece of [header, table, ...chunks.flat()]) {
    file.set(piece, offset);
    offset += piece.length;
  }
  return oneImageFile(image, file);
}

export const writer: Writer = { blocking: true, write: writeExr };
