// How the images of a file line up with the steps of a plan.

import { setImmediate } from 'node:timers/promises';
import { inSlices } from '../../../codecs/slices.ts';
import { FORMATS, isFloat, isInteger, isSigned, type FormatName } from '../../../core/formats.ts';
import type { Grid } from '../../../core/steps/figures.ts';
import {
  createImage,
  imageBytes,
  imageCount,
  levelSize,
  shapeOf,
  unstack,
  type Image,
  type Shape,
} from '../../../core/texture.ts';
import { cellsOf, tileAt } from '../../../oracle/atlas.ts';
import { probesIn } from '../../../oracle/probes.ts';
import { stackImages } from '../../backends/images.ts';
import { writtenFormat, type Plan } from '../../planning/plan.ts';
import { mapConcurrently } from '../../runtime/concurrency.ts';

/** The shape of a layer of each level in the file, and how many there are. */
function storedLevels(plan: Plan): [layer: Shape, count: number][] {
  const { header, levels, assemble } = plan;
  return levels.map((step, level) => {
    const { width, height } = assemble ? levelSize(header!, level) : step;
    return [{ format: writtenFormat(plan)!, width, height }, imageCount(header!, level)];
  });
}

/** Bytes of each level, over all layers. */
export function levelBytes(plan: Plan): number[] {
  return storedLevels(plan).map(([layer, count]) => count * imageBytes(layer));
}

/** `images[level][layer]` of raw levels, as views. */
export function rawLevels(plan: Plan, bytes: Uint8Array): Image[][] {
  let end = 0;
  return storedLevels(plan).map(([layer, count]) =>
    Array.from({ length: count }, () => ({
      ...layer,
      data: bytes.subarray(end, (end += imageBytes(layer))),
    })),
  );
}

export function gridOf({ figureRules = [] }: Plan): Grid | undefined {
  return figureRules.find((rule) => rule.kind === 'atlas')?.grid;
}

/** Every cell of an atlas, with those that have no tile at the end. */
export function cellImages(atlas: Image, grid: Grid): Promise<Image[]> {
  return mapConcurrently(cellsOf(grid), 1, async (cell) => {
    await setImmediate();
    return tileAt(atlas, grid, cell);
  });
}

/** Turns `images[level][layer]` into `images[level][run]`. A run may make several layers, a tile of an atlas, or a probe of a volume. */
export async function asRuns(plan: Plan, images: Image[][]): Promise<Image[][]> {
  const { levels, runs } = plan;
  if (plan.probeGrid) return [probesIn(images[0], plan.probeGrid)];
  const grid = gridOf(plan);
  if (grid) return [(await cellImages(images[0][0], grid)).slice(0, runs)];
  return mapConcurrently(levels, 1, async (step, level) => {
    const layers =
      images[level].length === runs ? images[level] : unstack(await stackImages(images[level]), runs);
    return layers.map(({ data }) => ({ ...shapeOf(step), data }));
  });
}

/** Whether each channel of `format` is one of a picture's, in the same bits. A picture may have more, or another order. */
export function holdsChannelsOf(picture: FormatName, format: FormatName): boolean {
  const [from, to] = [FORMATS[picture], FORMATS[format]];
  const sameKind = [isFloat, isInteger, isSigned].every((test) => test(from) === test(to));
  return sameKind && !to.codec && to.bits.every((bits, c) => bits % 8 === 0 && bits === from.bits[c]);
}

/** Those channels, as an image of that format. */
export async function channelsOf(picture: Image, format: FormatName): Promise<Image> {
  const [from, to] = [FORMATS[picture.format], FORMATS[format]];
  if (from.offsets.join() === to.offsets.join()) return { ...picture, format };
  const image = createImage({ ...picture, format });
  const size = to.bits[0] / 8;
  await inSlices(image.width * image.height, (start, end) => {
    for (let c = 0; c < to.channels; c++) {
      for (let byte = 0; byte < size; byte++) {
        const [source, target] = [from.offsets[c] / 8 + byte, to.offsets[c] / 8 + byte];
        for (let i = start; i < end; i++)
          image.data[i * to.bytes + target] = picture.data[i * from.bytes + source];
      }
    }
  });
  return image;
}

/** What is left of a format in a file that does not say whether codes are sRGB, or whether BC1 has alpha. */
export function unlabelled(format: FormatName): string {
  return format.replace('-srgb', '').replace('bc1-rgb-', 'bc1-rgba-');
}
