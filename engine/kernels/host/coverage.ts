import type { CountStep, CoverageStep } from '../../../core/steps/host.ts';
import type { Image } from '../../../core/texture.ts';
import { channelOf, type Channel } from './channel.ts';

function alphaAt(alpha: Channel, texel: number): number {
  const value = alpha.valueOf(alpha.field(texel));
  return value > 0 ? Math.min(value, 1) : 0;
}

export function covered(image: Image, cutoff: number): number {
  const alpha = channelOf(image, 3);
  // Most texels have the alpha of the one before, and decoding it is most of the time.
  let [passing, last, passes] = [0, -1, false];
  for (let texel = 0; texel < image.width * image.height; texel++) {
    const field = alpha.field(texel);
    if (field !== last) passes = alphaAt(alpha, texel) >= cutoff;
    last = field;
    if (passes) passing++;
  }
  return passing;
}

export function count({ cutoff, format }: CountStep, [input]: Image[]): Image {
  const counts = Uint32Array.of(covered(input, cutoff), input.width * input.height);
  return { format, width: 1, height: 1, data: new Uint8Array(counts.buffer) };
}

/** Orders texels of equal alpha: the larger key passes first. No two keys are equal. */
function tieKey({ width, height, wrap }: CoverageStep, alphas: Float64Array, texel: number): number {
  const near = (at: number, size: number, repeats: boolean): number[] =>
    repeats
      ? [(at + size - 1) % size, at, (at + 1) % size]
      : [Math.max(at - 1, 0), at, Math.min(at + 1, size - 1)];
  let sum = 0;
  for (const y of near(Math.floor(texel / width), height, wrap[1] === 'repeat')) {
    for (const x of near(texel % width, width, wrap[0] === 'repeat'))
      sum += Math.round(65535 * alphas[y * width + x]);
  }
  return sum * 0x100000000 - (Math.imul(texel, 0x9e3779b1) >>> 0);
}

/** It changes its first input. */
export function keepCoverage(step: CoverageStep, [image, counts]: Image[]): Image {
  const { cutoff } = step;
  const [baseCovered, baseTexels] = new Uint32Array(counts.data.buffer, counts.data.byteOffset, 2);
  const texels = step.width * step.height;
  const wanted = Math.round((baseCovered / baseTexels) * texels);
  if (wanted === covered(image, cutoff)) return image;

  const alpha = channelOf(image, 3);
  // The typed arrays' own `filter` would first collect its values at several times their size.
  const alphas = new Float64Array(texels);
  for (let texel = 0; texel < texels; texel++) alphas[texel] = alphaAt(alpha, texel);
  const sorted = alphas.toSorted();
  const passing = Math.min(wanted, texels - (sorted.lastIndexOf(0) + 1));
  const pivot = passing > 0 ? sorted[texels - passing] : cutoff;
  // Of the texels at the pivot, only as many pass as are still wanted.
  const failingTies = texels - passing - sorted.indexOf(pivot);
  const keys = new Float64Array(texels);
  let ties = 0;
  for (let texel = 0; texel < texels; texel++) {
    if (alphas[texel] === pivot) sorted[ties++] = keys[texel] = tieKey(step, alphas, texel);
  }
  // oxlint-disable-next-line unicorn/no-array-sort
  const leastKey = sorted.subarray(0, ties).sort()[failingTies];

  const nearest = alpha.fieldOf(cutoff);
  const leastPassing = alpha.valueOf(nearest) >= cutoff ? nearest : nearest + 1;
  for (let texel = 0; texel < texels; texel++) {
    const value = alphas[texel];
    const stretched =
      value < pivot
        ? cutoff * (value / pivot)
        : 1 - (value < 1 ? ((1 - cutoff) * (1 - value)) / (1 - pivot) : 0);
    const passes = passing > 0 && (value > pivot || (value === pivot && keys[texel] >= leastKey));
    const field = alpha.fieldOf(stretched);
    alpha.setField(texel, passes ? Math.max(field, leastPassing) : Math.min(field, leastPassing - 1));
  }
  return image;
}
