import type { AtlasStep } from '../core/steps/atlas.ts';
import type { Image } from '../core/texture.ts';
import type { Expectation } from './expectation.ts';
import { texelReader } from './texels.ts';

/** Each edge of an octahedral map is folded at its middle, so crossing it comes back in at the mirrored place. */
export function expectAtlas({ border, flipY }: AtlasStep, [tile]: Image[]): Expectation {
  const read = texelReader(tile);
  const last = tile.width - 1;
  const texel = (x: number, y: number): number[] => {
    if (x < 0) return texel(-1 - x, last - y);
    if (x > last) return texel(2 * last + 1 - x, last - y);
    if (y < 0) return texel(last - x, -1 - y);
    if (y > last) return texel(last - x, 2 * last + 1 - y);
    return read(x, flipY ? last - y : y);
  };
  return (x, y) => ({ value: texel(x - border, y - border) });
}
