import { FORMATS } from '../../../core/formats.ts';
import type { CropStep, PasteStep } from '../../../core/steps/update.ts';
import { createImage, rowBytes, type Image } from '../../../core/texture.ts';

/** Views of the rows of a step's box in `stack`, layer by layer. */
function boxRows({ box, layerHeight }: CropStep | PasteStep, stack: Image): Uint8Array[][] {
  const { bytes } = FORMATS[stack.format];
  return Array.from({ length: box.layers }, (_, layer) => {
    const top = (box.firstLayer + layer) * layerHeight + box.y;
    return Array.from({ length: box.height }, (_, row) => {
      const start = (top + row) * rowBytes(stack) + box.x * bytes;
      return stack.data.subarray(start, start + box.width * bytes);
    });
  });
}

export function crop(step: CropStep, [stack]: Image[]): Image {
  const output = createImage(step);
  const rows = boxRows(step, stack).flatMap((layer) => (step.mirrorY ? layer.toReversed() : layer));
  for (const [index, row] of rows.entries()) output.data.set(row, index * row.length);
  return output;
}

/** It changes its first input. */
export function paste(step: PasteStep, [stack, content]: Image[]): Image {
  for (const [index, row] of boxRows(step, stack).flat().entries())
    row.set(content.data.subarray(index * row.length, (index + 1) * row.length));
  return stack;
}
