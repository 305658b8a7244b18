// KTX File Format Specification 2.0, "File Structure". ktx-parse checks no bounds, so it is not used here.

import { describeExtent, fullChainLength, levelExtent, type Extent } from '../../core/texture.ts';
import { hasSignature, textAt, viewOf } from '../file-bytes.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';
import { storedRows, type TexelLayout } from '../texel-layout.ts';
import { readDescriptor, type Descriptor } from './dfd.ts';
import { refuseFormat, storedFormat } from './stored-formats.ts';

export const LABEL = 'KTX2';
export const IDENTIFIER = '\xabKTX 20\xbb\r\n\x1a\n';
export const RECIPE_KEY = 'texkiln.recipe';
/** Its value is no text, but two floats: a scale and an offset. */
export const RANGE_KEY = 'KTXmapRange';
export const GLOBAL_DATA_INDEX = 64;
export const LEVEL_INDEX_OFFSET = 80;
export const LEVEL_ENTRY_BYTES = 24;
export const SUPERCOMPRESSION = { none: 0, 'basis-lz': 1, zstd: 2, zlib: 3 };
const FIELDS = [
  'vkFormat',
  'typeSize',
  'pixelWidth',
  'pixelHeight',
  'pixelDepth',
  'layerCount',
  'faceCount',
  'levelCount',
  'supercompressionScheme',
  'dfdByteOffset',
  'dfdByteLength',
  'kvdByteOffset',
  'kvdByteLength',
] as const;
/** The most that a byte can expand to: a 4-byte Zstandard block gives 128 KiB, and 2 bits of deflate give 258 bytes. */
const MAX_EXPANSION = { [SUPERCOMPRESSION.zstd]: 32_768, [SUPERCOMPRESSION.zlib]: 1032 };
/** Real files have a handful of keys, and the longest that we read is a recipe. */
const MAX_KEYS = 10_000;
const MAX_ENTRY_BYTES = 64;
const MAX_RECIPE_BYTES = 65536;

type Header = Record<(typeof FIELDS)[number], number>;

export interface Level extends Extent {
  stored: Uint8Array;
  /** Bytes of all its layers or slices, once inflated. */
  byteLength: number;
}

export interface Container {
  header: Header;
  texel: TexelLayout;
  layers: number;
  levels: Level[];
  descriptor: Descriptor;
  keys: Map<string, string>;
}

function readHeader(bytes: Uint8Array): Header {
  const view = viewOf(bytes);
  return Object.fromEntries(
    FIELDS.map((name, index) => [name, view.getUint32(IDENTIFIER.length + 4 * index, true)]),
  ) as Header;
}

export function section(bytes: Uint8Array, name: string, offset: number, length: number): Uint8Array {
  if (offset + length > bytes.length) {
    throw brokenFile(LABEL, `${name} ends at byte ${offset + length} of ${bytes.length}`);
  }
  return new Uint8Array(bytes.buffer, bytes.byteOffset + offset, length);
}

function readKeys(data: Uint8Array): Map<string, string> {
  const keys = new Map<string, string>();
  for (let at = 0, count = 0; at + 4 <= data.length && count < MAX_KEYS; count++) {
    const length = viewOf(data).getUint32(at, true);
    if (at + 4 + length > data.length) throw brokenFile(LABEL, 'a key reaches past the end of the metadata');
    const isRecipe = !keys.has(RECIPE_KEY) && hasSignature(data, `${RECIPE_KEY}\0`, at + 4);
    const kept = Math.min(length, isRecipe ? MAX_RECIPE_BYTES : MAX_ENTRY_BYTES);
    const [key, ...parts] = textAt(data, at + 4, kept).split('\0');
    keys.set(key, key === RANGE_KEY ? parts.join('\0') : (parts[0] ?? ''));
    at += 4 + 4 * Math.ceil(length / 4);
  }
  return keys;
}

/** Some writers give a 2D texture a depth of 1. */
function extentOf({ pixelWidth, pixelHeight, pixelDepth }: Header): Extent {
  return { width: pixelWidth, height: pixelHeight, ...(pixelDepth > 1 && { depth: pixelDepth }) };
}

function checkHeader(header: Header): void {
  const { pixelWidth, pixelHeight, pixelDepth, layerCount, faceCount, levelCount, supercompressionScheme } =
    header;
  const size = describeExtent(extentOf(header));
  if (pixelDepth > 1 && layerCount > 1) {
    throw unsupportedFile(
      LABEL,
      `is an array of ${layerCount} 3D textures`,
      'save each as a file of its own',
    );
  }
  if (!Object.values(SUPERCOMPRESSION).includes(supercompressionScheme)) {
    throw unsupportedFile(
      LABEL,
      `has supercompression scheme ${supercompressionScheme}`,
      'save it with zstd, zlib or none',
    );
  }
  if (pixelWidth === 0) throw brokenFile(LABEL, 'its width is 0');
  if (faceCount !== 1 && (faceCount !== 6 || pixelWidth !== pixelHeight || pixelDepth > 1)) {
    throw brokenFile(LABEL, `it has ${faceCount} faces of ${size}`);
  }
  if (levelCount > fullChainLength(extentOf(header))) {
    throw brokenFile(LABEL, `it has ${levelCount} levels, more than ${size} allows`);
  }
}

function readLevel(
  bytes: Uint8Array,
  header: Header,
  level: number,
  texel: TexelLayout,
  layers: number,
): Level {
  const entry = (field: number): number =>
    Number(viewOf(bytes).getBigUint64(LEVEL_INDEX_OFFSET + LEVEL_ENTRY_BYTES * level + 8 * field, true));
  const size = levelExtent(extentOf(header), level);
  const stored = section(bytes, `level ${level}`, entry(0), entry(1));
  const { pitch, rows } = storedRows(texel, size);
  const byteLength = pitch * rows * (size.depth ?? 1) * layers;
  const scheme = header.supercompressionScheme;
  // BasisLZ codes a run of like blocks in a few bits, however long it is.
  if (scheme === SUPERCOMPRESSION['basis-lz']) return { ...size, stored, byteLength };
  const fits =
    scheme === SUPERCOMPRESSION.none
      ? stored.length === byteLength
      : entry(2) === byteLength && byteLength <= stored.length * MAX_EXPANSION[scheme];
  if (!fits)
    throw brokenFile(
      LABEL,
      `the ${stored.length} bytes of level ${level} do not hold the ${byteLength} that its size needs`,
    );
  return { ...size, stored, byteLength };
}

/** Finds the parts of a file. The texel's size comes from vkFormat, since older writers leave bytesPlane0 at 0. */
export function readContainer(bytes: Uint8Array): Container {
  const header = readHeader(bytes);
  const dfd = viewOf(section(bytes, 'its format descriptor', header.dfdByteOffset, header.dfdByteLength));
  const descriptor = readDescriptor(dfd);
  const texel = storedFormat(header.vkFormat, descriptor) ?? refuseFormat(header.vkFormat, descriptor);
  checkHeader(header);
  if ((texel.format.codec === 'etc1s') !== (header.supercompressionScheme === SUPERCOMPRESSION['basis-lz']))
    throw brokenFile(LABEL, 'it has one of ETC1S and BasisLZ without the other');
  const layers = Math.max(header.layerCount, 1) * header.faceCount;
  return {
    header,
    texel,
    layers,
    // A levelCount of 0 asks the loader to make the mips, and stores level 0.
    levels: Array.from({ length: Math.max(header.levelCount, 1) }, (_, level) =>
      readLevel(bytes, header, level, texel, layers),
    ),
    descriptor,
    keys: readKeys(section(bytes, 'its metadata', header.kvdByteOffset, header.kvdByteLength)),
  };
}
