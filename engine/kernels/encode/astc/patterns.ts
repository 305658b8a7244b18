// ASTC's partition patterns, from the Khronos Data Format Specification.

import type { Size } from './block-modes.ts';

export const SEEDS = 1024;

function hashOf(seed: number): number {
  let hash = seed ^ (seed >>> 15);
  hash = Math.imul(hash, 0xeede0891);
  hash = Math.imul(hash ^ (hash >>> 5), 0x10001);
  for (const shift of [7, 3]) hash ^= hash >>> shift;
  hash ^= hash << 6;
  return hash ^ (hash >>> 17);
}

/** Each texel's subset: the first whose ramp, of period 64, is highest there. */
export function patternOf([width, height]: Size, subsets: number, seed: number): Uint8Array {
  const hash = hashOf(seed + SEEDS * (subsets - 1));
  const shifts = [seed & 2 ? 4 : 5, subsets === 3 ? 6 : 5];
  const spacing = width * height < 31 ? 2 : 1;
  const pattern = new Uint8Array(width * height);
  const highest = new Int8Array(width * height).fill(-1);
  for (let subset = 0; subset < subsets; subset++) {
    const [across, down] = [0, 1].map(
      (axis) => spacing * ((((hash >>> (8 * subset + 4 * axis)) & 15) ** 2) >> shifts[(seed ^ axis ^ 1) & 1]),
    );
    for (let texel = 0; texel < pattern.length; texel++) {
      const ramp =
        (across * (texel % width) + down * Math.floor(texel / width) + (hash >>> (14 - 4 * subset))) & 63;
      if (ramp <= highest[texel]) continue;
      highest[texel] = ramp;
      pattern[texel] = subset;
    }
  }
  return pattern;
}

/** The pairs of neighbours that lie in different subsets. */
function borderOf(pattern: Uint8Array, width: number): number {
  const differs = (texel: number, back: number): number => Number(pattern[texel] !== pattern[texel - back]);
  return pattern.reduce(
    (sum, _, texel) =>
      sum + (texel % width > 0 ? differs(texel, 1) : 0) + (texel >= width ? differs(texel, width) : 0),
    0,
  );
}

/** A seed for each way in which the patterns cut a block into so many subsets. Those with short borders come first. */
export function distinctPatterns(size: Size, subsets: number): [seed: number, pattern: Uint8Array][] {
  const found = new Map<string, [number, Uint8Array]>();
  for (let seed = 0; seed < SEEDS; seed++) {
    const pattern = patternOf(size, subsets, seed);
    const firstTexels = Array.from({ length: subsets }, (_, subset) => pattern.indexOf(subset));
    const cut = pattern.map((subset) => firstTexels[subset]).join();
    if (!firstTexels.includes(-1) && !found.has(cut)) found.set(cut, [seed, pattern]);
  }
  return [...found.values()].toSorted(([, a], [, b]) => borderOf(a, size[0]) - borderOf(b, size[0]));
}
