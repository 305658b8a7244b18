import { levelSize, type Size } from './texture.ts';

export const SIZE_RULE =
  /^(same|half|pow2|pow2-nearest|(max|multiple):[1-9]\d{0,5}|[1-9]\d{0,5}x[1-9]\d{0,5})$/;

/** The size that a `size` option gives an image. */
export function resolveSize(rule: string, size: Size): Size {
  const eachSide = (side: (length: number) => number): Size => ({
    width: side(size.width),
    height: side(size.height),
  });
  const powerBelow = (length: number): number => 2 ** (31 - Math.clz32(length));
  const [name, argument] = rule.split(':');
  const n = Number(argument);
  switch (name) {
    case 'same':
      return eachSide((length) => length);
    case 'half':
      return levelSize(size, 1);
    case 'pow2':
      return eachSide(powerBelow);
    case 'pow2-nearest':
      return eachSide((length) => powerBelow(length) * (length >= 1.5 * powerBelow(length) ? 2 : 1));
    case 'max': {
      const longest = Math.max(size.width, size.height, n);
      return eachSide((length) => Math.max(1, Math.round((length * n) / longest)));
    }
    case 'multiple':
      return eachSide((length) => Math.ceil(length / n) * n);
    default: {
      const [width, height] = rule.split('x').map(Number);
      return { width, height };
    }
  }
}
