import type { Warning } from '../../core/errors.ts';
import { checkTextureLimits } from '../../core/limits.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { Image } from '../../core/texture.ts';
import type { Reader, ReadOptions } from '../codec.ts';
import { hasSignature } from '../file-bytes.ts';
import { plainSource } from '../plain-source.ts';
import { unlessRefused, withinFile } from '../refusals.ts';
import { describeLayout, imageCopier, isOwn } from '../texel-layout.ts';
import { etc1sImages, readBasisLz } from './basis-lz.ts';
import { describeColor } from './color-codes.ts';
import {
  IDENTIFIER,
  LABEL,
  RANGE_KEY,
  readContainer,
  RECIPE_KEY,
  SUPERCOMPRESSION,
  type Container,
} from './container.ts';

function open(bytes: Uint8Array): Container {
  return withinFile(LABEL, () => readContainer(bytes));
}

function keyWarnings({ keys }: Container): Warning[] {
  const warnings: Warning[] = [];
  const swizzle = keys.get('KTXswizzle') ?? 'rgba';
  if (swizzle !== 'rgba') {
    const message = `the file has KTXswizzle ${JSON.stringify(swizzle)}; its channels are used in stored order`;
    warnings.push({ code: 'swizzle-ignored', message });
  }
  if (keys.get('KTXorientation')?.startsWith('l')) {
    const message = 'the rows of the file run from right to left; its texels are used in stored order';
    warnings.push({ code: 'orientation-ignored', message });
  }
  if (keys.get('KTXorientation')?.[2] === 'o') {
    const message = 'the slices of the file run from back to front; they are used in stored order';
    warnings.push({ code: 'orientation-ignored', message });
  }
  const range = Buffer.from(keys.get(RANGE_KEY) ?? '', 'latin1');
  const [scale, offset] = range.length < 8 ? [1, 0] : [range.readFloatLE(0), range.readFloatLE(4)];
  if (scale !== 1 || offset !== 0) {
    const message = `the file has ${RANGE_KEY} with scale ${scale} and offset ${offset}; its stored values are used as they are`;
    warnings.push({ code: 'exposure-ignored', message });
  }
  return warnings;
}

async function inspect(bytes: Uint8Array, { limits }: ReadOptions): Promise<SourceInfo> {
  const container = open(bytes);
  const { header, texel, layers, levels, descriptor, keys } = container;
  const [layout, color] = [describeLayout(texel), describeColor(descriptor, texel.format)];
  const [scheme] = Object.entries(SUPERCOMPRESSION).find(
    ([, code]) => code === header.supercompressionScheme,
  )!;
  const info: SourceInfo = {
    ...plainSource('ktx2', { ...levels[0], ...layout }),
    ...(levels[0].depth && { depth: levels[0].depth }),
    ...layout,
    ...color,
    ...(scheme !== 'none' && { supercompression: scheme as SourceInfo['supercompression'] }),
    levelCount: levels.length,
    levelBytes: levels.map(({ stored }) => stored.length),
    layers,
    cube: header.faceCount === 6,
    array: header.layerCount > 0 && !levels[0].depth,
    premultiplied: layout.hasAlpha && descriptor.premultiplied,
    bottomUp: keys.get('KTXorientation')?.[1] === 'u',
    declaresFormat: true,
    ...(keys.has(RECIPE_KEY) && { recipe: keys.get(RECIPE_KEY) }),
    warnings: [...color.warnings, ...keyWarnings(container)],
  };
  if (scheme === 'basis-lz') {
    checkTextureLimits(limits, info);
    withinFile(LABEL, () => readBasisLz(bytes, container));
  }
  return info;
}

/** Cuts a level's bytes into its layers or slices, as views. */
function layersOf({ texel, layers, levels }: Container, level: number, data: Uint8Array): Image[] {
  const { width, height, depth = 1 } = levels[level];
  const bytes = data.length / (layers * depth);
  return Array.from({ length: layers * depth }, (_, layer) => ({
    format: texel.format.name,
    width,
    height,
    data: data.subarray(layer * bytes, (layer + 1) * bytes),
  }));
}

async function readEtc1s(
  bytes: Uint8Array,
  container: Container,
  { keepsEtc1s }: ReadOptions,
): Promise<Image[][]> {
  const { decodeEtc1s } = await import('../basis/decode.ts');
  const coded = etc1sImages(readBasisLz(bytes, container), container);
  const images = keepsEtc1s ? coded : await decodeEtc1s(coded);
  return container.levels.map((_, level) => images.filter((__, index) => coded[index].level === level));
}

function isUsable({ header, texel }: Container): boolean {
  return header.supercompressionScheme === SUPERCOMPRESSION.none && isOwn(texel);
}

/** Files whose texels or blocks can be used where they lie. */
const viewingReader: Reader = {
  blocking: false,
  recognises: (bytes) => hasSignature(bytes, IDENTIFIER) && unlessRefused(() => isUsable(open(bytes))),
  inspect,
  async decode(bytes: Uint8Array): Promise<Image[][]> {
    const container = open(bytes);
    return container.levels.map(({ stored }, level) => layersOf(container, level, stored));
  },
};

/** Files that need inflating, decoding or more channels. */
const copyingReader: Reader = {
  blocking: true,
  recognises: (bytes) => hasSignature(bytes, IDENTIFIER),
  inspect,
  async decode(
    bytes: Uint8Array,
    { supercompression }: SourceInfo,
    options: ReadOptions,
  ): Promise<Image[][]> {
    const container = open(bytes);
    if (supercompression === 'basis-lz') return readEtc1s(bytes, container, options);
    const { inflateLevel } = await import('./supercompression.ts');
    const copy = imageCopier(container.texel);
    const images: Image[][] = [];
    for (const [index, level] of container.levels.entries()) {
      const inflated = await inflateLevel(level, container.header.supercompressionScheme);
      images.push(layersOf(container, index, inflated).map((image) => copy(image.data, image)));
    }
    return images;
  },
};

/** The first that recognises a file reads it. */
export const ktx2Readers: Reader[] = [viewingReader, copyingReader];
