// Boxes of stacked layers, and a resampling that is seen through one.

import type { CropStep, PasteStep, WindowStep } from '../core/steps/update.ts';
import { createImage, type Image } from '../core/texture.ts';
import type { Expectation } from './expectation.ts';
import { expectResample } from './resample.ts';
import { texelReader, texelWriter } from './texels.ts';

export function expectCrop({ format, box, layerHeight, mirrorY }: CropStep, [input]: Image[]): Expectation {
  const read = texelReader({ ...input, format });
  return (x, y) => {
    const layer = box.firstLayer + Math.floor(y / box.height);
    const row = mirrorY ? box.height - 1 - (y % box.height) : y % box.height;
    return { value: read(box.x + x, layer * layerHeight + box.y + row) };
  };
}

export function expectPaste({ format, box, layerHeight }: PasteStep, inputs: Image[]): Expectation {
  const [readStack, readContent] = inputs.map((input) => texelReader({ ...input, format }));
  const within = (index: number, count: number): boolean => index >= 0 && index < count;
  return (x, y) => {
    const [u, v, layer] = [
      x - box.x,
      (y % layerHeight) - box.y,
      Math.floor(y / layerHeight) - box.firstLayer,
    ];
    const inside = within(u, box.width) && within(v, box.height) && within(layer, box.layers);
    return { value: inside ? readContent(u, layer * box.height + v) : readStack(x, y) };
  };
}

/** Each layer is put back in its place in an empty level, which is then resampled as any other is. */
export function expectWindow({ whole, from, to }: WindowStep, [input]: Image[]): Expectation {
  const read = texelReader(input);
  const level = createImage(whole.inputs[0]);
  const write = texelWriter(level);
  const resampled = expectResample(whole, [level]);
  let placed: number | undefined;
  return (x, y) => {
    const layer = Math.floor(y / to.height);
    if (layer !== placed) {
      for (let v = 0; v < from.height; v++) {
        for (let u = 0; u < from.width; u++) write(from.x + u, from.y + v, read(u, layer * from.height + v));
      }
      placed = layer;
    }
    return resampled(to.x + x, to.y + (y % to.height));
  };
}
