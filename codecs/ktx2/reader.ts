import { TRANSFERS } from '../../core/color/curve.ts';
import { CHROMATICITIES, spaceOf } from '../../core/color/space.ts';
import type { Warning } from '../../core/errors.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { Image, Primaries } from '../../core/texture.ts';
import { unknownPrimaries } from '../chromaticities.ts';
import type { Reader } from '../codec.ts';
import { hasSignature } from '../file-bytes.ts';
import { PRIMARIES, TRANSFER } from './dfd.ts';
import { plainSource } from '../plain-source.ts';
import { withinFile } from '../refusals.ts';
import {
  IDENTIFIER,
  LABEL,
  LEVEL_INDEX_OFFSET,
  readContainer,
  readHeader,
  RECIPE_KEY,
  SUPERCOMPRESSION,
  type Container,
} from './container.ts';
import { expandTexels, storedFormat } from './stored-formats.ts';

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
  return warnings;
}

function taggedTransfer(code: number): SourceInfo['taggedTransfer'] {
  if (code === 0) return undefined;
  if (code === TRANSFER.srgb) return 'srgb';
  return code === TRANSFER.linear ? 'linear' : 'other';
}

/** A curve that the format does not imply. */
function taggedSpace(code: number, primaries: Primaries, encoding: string): SourceInfo['space'] {
  const name = (['srgb', 'itu', 'adobe-rgb'] as const).find((transfer) => TRANSFER[transfer] === code);
  if (!name || encoding !== 'unorm') return undefined;
  return spaceOf(CHROMATICITIES[primaries === 'unspecified' ? 'bt709' : primaries], TRANSFERS[name]);
}

async function inspect(bytes: Uint8Array): Promise<SourceInfo> {
  const container = open(bytes);
  const { header, texel, layers, levels, descriptor, keys } = container;
  const known = Object.entries(PRIMARIES).find(([, code]) => code === descriptor.primaries);
  const { primaries, warnings } = known
    ? { primaries: known[0] as Primaries, warnings: [] }
    : unknownPrimaries(`number ${descriptor.primaries} of the data format descriptor`);
  const hasAlpha = texel.channels === 4;
  return {
    ...plainSource('ktx2', { ...levels[0], format: texel.format.name }),
    ...(levels[0].depth && { depth: levels[0].depth }),
    levelCount: levels.length,
    layers,
    cube: header.faceCount === 6,
    array: header.layerCount > 0 && !levels[0].depth,
    premultiplied: hasAlpha && descriptor.premultiplied,
    primaries,
    bottomUp: keys.get('KTXorientation')?.[1] === 'u',
    declaresFormat: true,
    hasAlpha,
    taggedTransfer: taggedTransfer(descriptor.transfer),
    space: taggedSpace(descriptor.transfer, primaries, texel.format.encoding),
    ...(keys.has(RECIPE_KEY) && { recipe: keys.get(RECIPE_KEY) }),
    warnings: [...warnings, ...keyWarnings(container)],
  };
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

/** Files whose texels can be used where they lie. */
const viewingReader: Reader = {
  blocking: false,
  recognises(bytes: Uint8Array): boolean {
    if (!hasSignature(bytes, IDENTIFIER) || bytes.length < LEVEL_INDEX_OFFSET) return false;
    const { vkFormat, supercompressionScheme } = readHeader(bytes);
    const texel = storedFormat(vkFormat);
    return supercompressionScheme === SUPERCOMPRESSION.none && texel?.bytes === texel?.format.bytes;
  },
  inspect,
  async decode(bytes: Uint8Array): Promise<Image[][]> {
    const container = open(bytes);
    return container.levels.map(({ stored }, level) => layersOf(container, level, stored));
  },
};

/** Files that need inflating or more channels. Each image owns its memory, so it leaves the thread uncopied. */
const copyingReader: Reader = {
  blocking: true,
  recognises: (bytes) => hasSignature(bytes, IDENTIFIER),
  inspect,
  async decode(bytes: Uint8Array): Promise<Image[][]> {
    const { inflateLevel } = await import('./supercompression.ts');
    const container = open(bytes);
    const images: Image[][] = [];
    for (const [index, level] of container.levels.entries()) {
      const layers = layersOf(
        container,
        index,
        await inflateLevel(level, container.header.supercompressionScheme),
      );
      for (const image of layers) image.data = expandTexels(image.data, container.texel);
      images.push(layers);
    }
    return images;
  },
};

/** The first that recognises a file reads it. */
export const ktx2Readers: Reader[] = [viewingReader, copyingReader];
