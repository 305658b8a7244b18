// ASTC's partition patterns, from the Khronos Data Format Specification.

import type { Size } from './block-modes.ts';

const SEEDS = 1024;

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
  let pairs = 0;
  for (let texel = 1; texel < pattern.length; texel++) {
    if (texel % width > 0 && pattern[texel] !== pattern[texel - 1]) pairs++;
    if (texel >= width && pattern[texel] !== pattern[texel - width]) pairs++;
  }
  return pairs;
}

export interface Pattern {
  seed: number;
  /** Of each texel. */
  subsets: Uint8Array;
}

/** A seed for each way in which the patterns cut a block into so many subsets. Those with short borders come first. */
export function distinctPatterns(size: Size, count: number): Pattern[] {
  const found = new Map<string, Pattern & { border: number }>();
  for (let seed = 0; seed < SEEDS; seed++) {
    const subsets = patternOf(size, count, seed);
    const firstTexels = [0, 1, 2].slice(0, count).map((subset) => subsets.indexOf(subset));
    if (firstTexels.includes(-1)) continue;
    const cut = String.fromCharCode(...subsets.map((subset) => firstTexels[subset]));
    if (!found.has(cut)) found.set(cut, { seed, subsets, border: borderOf(subsets, size[0]) });
  }
  return [...found.values()].toSorted((a, b) => a.border - b.border);
}
