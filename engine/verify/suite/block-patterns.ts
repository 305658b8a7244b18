// The suite's images for block formats. Each block has colours of its own, from nearly equal to as far apart as can be.

import { FORMATS, isFloat, isSigned, type Format, type FormatName } from '../../../core/formats.ts';
import { createImage } from '../../../core/texture.ts';
import { clamp, highest, one } from '../../../oracle/rounding.ts';
import { codeOfHalf, halfOf, texelWriter } from '../../../oracle/texels.ts';
import { hash, type Extent } from './patterns.ts';

const KINDS = ['flat', 'ramps', 'regions', 'noise'] as const;
const ALPHAS = ['opaque', 'binary', 'correlated', 'random'] as const;

/** `mixed`: each block is of one of the other kinds. */
export type BlockPattern = (typeof KINDS)[number] | 'mixed';

/** Gives a whole number below `count`. */
type Dice = (count: number) => number;
type Painter = (x: number, y: number) => number[];

function diceOf(seed: number): Dice {
  let state = hash(seed);
  return (count) => hash(state++) % count;
}

/** Gives RGBA codes around one colour. Those that would pass an end of the range lie on it. */
function colorSource(format: Format, roll: Dice): () => number[] {
  const high = isFloat(format) ? codeOfHalf(highest(format, 0)) : highest(format, 0);
  // Most HDR images have no negative values, so most blocks have none.
  const low = isSigned(format) && (!isFloat(format) || roll(3) === 0) ? -high : 0;
  const spread = 2 ** roll(format.bits[0] + 1);
  const center = format.bits.map(() => [low, high][roll(12)] ?? low + roll(high - low + 1));
  return () => center.map((code) => clamp(code + roll(spread + 1) - (spread >> 1), low, high));
}

function colorPainter(kind: BlockPattern, color: () => number[], roll: Dice): Painter {
  const colors = [color(), color(), color()];
  const [across, down, regions] = [roll(5), 1 + roll(4), 2 + roll(2)];
  const along = (x: number, y: number): number => (across * x + down * y) / (3 * across + 3 * down);
  switch (kind) {
    case 'flat':
      return () => colors[0];
    case 'ramps':
      return (x, y) => colors[0].map((code, c) => code + Math.round((colors[1][c] - code) * along(x, y)));
    case 'regions':
      return (x, y) => colors[Math.round((regions - 1) * along(3 - x, y))];
    default:
      return color;
  }
}

function blockPainter(format: Format, pattern: BlockPattern, opaque: boolean, seed: number): Painter {
  const roll = diceOf(seed);
  const kind = pattern === 'mixed' ? KINDS[roll(KINDS.length)] : pattern;
  const paint = colorPainter(kind, colorSource(format, roll), roll);
  if (isFloat(format)) return (x, y) => [...paint(x, y).slice(0, 3).map(halfOf), 1];
  if (format.channels < 4) return paint;

  // A flat block has one alpha too.
  const alpha = opaque ? 'opaque' : ALPHAS[kind === 'flat' ? 2 * roll(2) : roll(ALPHAS.length)];
  const full = one(format, 3);
  return (x, y) => {
    const [r, g, b, correlated] = paint(x, y);
    return [r, g, b, { opaque: full, binary: full * roll(2), correlated, random: roll(full + 1) }[alpha]];
  };
}

/** Raw texels. Halves are always opaque. */
export function blockPatternBytes(
  format: FormatName,
  { width, height, layers }: Extent,
  pattern: BlockPattern,
  opaque: boolean,
): Uint8Array {
  const image = createImage({ format, width, height: height * layers });
  const write = texelWriter(image);
  let seed = 0;
  for (let layer = 0; layer < layers; layer++) {
    for (let top = 0; top < height; top += 4) {
      for (let left = 0; left < width; left += 4) {
        const paint = blockPainter(FORMATS[format], pattern, opaque, seed++);
        for (let y = top; y < Math.min(top + 4, height); y++)
          for (let x = left; x < Math.min(left + 4, width); x++)
            write(x, layer * height + y, paint(x - left, y - top));
      }
    }
  }
  return image.data;
}
