import { tileLevelSize } from '../../core/steps/tiles.ts';
import { imageFrom, randomBits, sourceOf, texelsOf } from './backends.ts';

export function tileSteps(image, levels, reductions, edges) {
  const [inputs, rule] = [[sourceOf(image)], { reductions, edges }];
  const { format } = image;
  return levels.map((level) => ({
    kind: 'tiles',
    inputs,
    format,
    ...tileLevelSize(image, level, edges),
    level,
    rule,
  }));
}

/** Keys and payloads tie often, and weights are 0 in patches. */
export function tileImage(reductions, width, height) {
  const codes = texelsOf(randomBits('rgba16unorm', width, height));
  const format = { 1: 'r32float', 2: 'rg32float', 4: 'rgba32float' }[reductions.length];
  return imageFrom(format, width, height, (x, y) =>
    reductions.map((reduction, channel) => {
      const code = codes[y * width + x][channel];
      if (reduction === 'weight') return ((x >> 3) + (y >> 2)) % 3 === 0 ? 0 : code / 9999;
      return /arg|payload/.test(reduction) ? (code % (3 + 9 * channel)) - 1 : code / 777 - 30;
    }),
  );
}
