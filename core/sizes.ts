import { refuse } from './errors.ts';
import { levelExtent, type Extent } from './texture.ts';

export const SIZE_RULE =
  /^(same|half|pow2|pow2-nearest|(max|multiple):[1-9]\d{0,5}|[1-9]\d{0,5}(x[1-9]\d{0,5}){1,2})$/;

/** The size that a `size` option gives an image or a volume. */
export function resolveSize(rule: string, size: Extent): Extent {
  const eachSide = (side: (length: number) => number): Extent => ({
    width: side(size.width),
    height: side(size.height),
    ...(size.depth && { depth: side(size.depth) }),
  });
  const powerBelow = (length: number): number => 2 ** (31 - Math.clz32(length));
  const [name, argument] = rule.split(':');
  const n = Number(argument);
  switch (name) {
    case 'same':
      return eachSide((length) => length);
    case 'half':
      return levelExtent(size, 1);
    case 'pow2':
      return eachSide(powerBelow);
    case 'pow2-nearest':
      return eachSide((length) => powerBelow(length) * (length >= 1.5 * powerBelow(length) ? 2 : 1));
    case 'max': {
      const longest = Math.max(size.width, size.height, size.depth ?? 1, n);
      return eachSide((length) => Math.max(1, Math.round((length * n) / longest)));
    }
    case 'multiple':
      return eachSide((length) => Math.ceil(length / n) * n);
    default: {
      const [width, height, depth = size.depth] = rule.split('x').map(Number);
      if (depth && !size.depth)
        refuse(
          `size=${rule} has a depth, and the input is no volume; give volume=true, or size=${width}x${height}`,
        );
      return { width, height, ...(depth && { depth }) };
    }
  }
}
