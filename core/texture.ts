import type { ColorSpace } from './color/space.ts';
import { FORMATS, type FormatName } from './formats.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Extent extends Size {
  /** Slices of a volume (a 3D texture). Each level has half as many as the one before. Other textures have none. */
  depth?: number;
}

export interface Shape extends Size {
  format: FormatName;
}

/** One level of one layer, or one slice of it: rows from the top, tightly packed, little-endian. */
export interface Image extends Shape {
  data: Uint8Array;
}

/** Colour primaries that a KTX2 file can name. Data has none. */
export type Primaries = 'unspecified' | 'bt709' | 'display-p3' | 'adobe-rgb' | 'bt2020' | 'acescg';

/** What a texture is, without its texels. The size is that of level 0. */
export interface TextureHeader extends Shape, Extent {
  levelCount: number;
  /** A cube counts its six faces. A volume is one layer. */
  layers: number;
  /** Layers are faces, six a cube, in the order +X −X +Y −Y +Z −Z. */
  cube: boolean;
  /** An array, even if it has one element. */
  array: boolean;
  premultiplied: boolean;
  primaries: Primaries;
  /** What the stored values mean, where a conversion or the file's tags say more than format and primaries do. */
  space?: ColorSpace;
  /** The first row is the bottom of the picture. */
  bottomUp: boolean;
}

export interface Texture extends TextureHeader {
  /** `images[level][layer]`, or `images[level][slice]` of a volume, largest level first. */
  images: Image[][];
}

export function shapeOf({ format, width, height }: Shape): Shape {
  return { format, width, height };
}

export function levelSize({ width, height }: Size, level: number): Size {
  return { width: Math.max(1, width >> level), height: Math.max(1, height >> level) };
}

/** The same, with the depth of a volume. */
export function levelExtent({ depth, ...size }: Extent, level: number): Extent {
  return { ...levelSize(size, level), ...(depth !== undefined && { depth: Math.max(1, depth >> level) }) };
}

/** Images in a level: its layers, or the slices of a volume. */
export function imageCount(
  { layers, depth = 1 }: Pick<TextureHeader, 'layers' | 'depth'>,
  level: number,
): number {
  return layers * Math.max(1, depth >> level);
}

/** Such as `64x32`, or `64x32x16` for a volume. */
export function describeExtent({ width, height, depth }: Extent): string {
  return `${width}x${height}${depth === undefined ? '' : `x${depth}`}`;
}

/** Levels from this size down to one texel, itself included. */
export function fullChainLength({ width, height, depth = 1 }: Extent): number {
  return 32 - Math.clz32(Math.max(width, height, depth));
}

/** Bytes of a row of blocks. A block that the edge cuts is stored whole. */
export function rowBytes({ format, width }: Shape): number {
  const { blockWidth, bytes } = FORMATS[format];
  return Math.ceil(width / blockWidth) * bytes;
}

export function imageBytes(shape: Shape): number {
  return rowBytes(shape) * Math.ceil(shape.height / FORMATS[shape.format].blockHeight);
}

/** Bytes of all levels, layers and slices. */
export function textureBytes(header: TextureHeader): number {
  let bytes = 0;
  for (let level = 0; level < header.levelCount; level++) {
    bytes += imageBytes({ format: header.format, ...levelSize(header, level) }) * imageCount(header, level);
  }
  return bytes;
}

export function createImage(shape: Shape): Image {
  return { ...shapeOf(shape), data: new Uint8Array(imageBytes(shape)) };
}

/** Views of the `count` layers that lie one below the other in an image. */
export function unstack({ format, width, height, data }: Image, count: number): Image[] {
  const bytes = data.length / count;
  return Array.from({ length: count }, (_, layer) => ({
    format,
    width,
    height: height / count,
    data: data.subarray(layer * bytes, (layer + 1) * bytes),
  }));
}
