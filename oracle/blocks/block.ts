// One block of an `encode` step, as the judge sees it: what went in, and what comes out.

import { FORMATS, isFloat, storesAlpha, type FormatName } from '../../core/formats.ts';
import type { EncodeStep, RdoStep } from '../../core/steps/blocks.ts';
import type { Image } from '../../core/texture.ts';
import { clamp } from '../rounding.ts';
import { codeOfHalf, texelReader } from '../texels.ts';
import { blockAt, blockDecoder, holdsNegatives } from './decode.ts';
import { decodeBc1 } from './s3tc.ts';

export type Encoding = Omit<EncodeStep, 'kind' | 'inputs'> & Partial<Pick<RdoStep, 'lambda'>>;

export interface Texel {
  /** Its place in the block, counted in rows. */
  index: number;
  /** As the input holds it. */
  stored: number[];
  /** The codes that the encoder aims at, for the channels that the format has. */
  given: number[];
  decoded: number[];
}

export interface Block {
  /** Of its top left texel. */
  x: number;
  y: number;
  /** Those that lie inside the image. */
  texels: Texel[];
}

const LARGEST_HALF = 65504;

/** BC1 has no colour for a texel that fails the alpha test. */
export function isCutOut({ format, alphaThreshold = 0 }: Encoding, { given }: Texel): boolean {
  return FORMATS[format].codec === 'bc1' && given[3] < alphaThreshold;
}

/** Whether the encoder has a say in alpha, so that its errors count. BC1's follows from the alpha test. */
export function encodesAlpha(format: FormatName): boolean {
  return storesAlpha(FORMATS[format]) && FORMATS[format].codec !== 'bc1';
}

/** The codes of the block at (x, y). `blocks` may be texels that another decoder has made, which go 4×4 at a time. */
function decoderOf(input: Image, blocks: Image): (x: number, y: number) => number[][] {
  const format = FORMATS[blocks.format];
  if (!format.codec) {
    const read = texelReader(blocks);
    const codesAt = (x: number, y: number): number[] => {
      const texel = read(Math.min(x, blocks.width - 1), Math.min(y, blocks.height - 1));
      return isFloat(format) ? texel.slice(0, 3).map(codeOfHalf) : texel;
    };
    return (x, y) => Array.from({ length: 16 }, (_, texel) => codesAt(x + (texel % 4), y + (texel >> 2)));
  }
  // WebGPU and Direct3D have no BC1 without alpha, so there its black is always clear.
  const decode =
    format.codec === 'bc1'
      ? (bytes: Uint8Array) => decodeBc1(bytes, true)
      : blockDecoder(format, FORMATS[input.format]);
  return (x, y) => decode(blockAt(blocks, x, y));
}

export function* blocksOf(input: Image, blocks: Image): Generator<Block> {
  const format = FORMATS[blocks.format];
  const read = texelReader(input);
  const decode = decoderOf(input, blocks);
  const least = holdsNegatives(format) ? -LARGEST_HALF : 0;
  const finiteCode = (value: number): number => codeOfHalf(clamp(value || 0, least, LARGEST_HALF));
  const [width, height] = format.codec ? [format.blockWidth, format.blockHeight] : [4, 4];

  for (let y = 0; y < input.height; y += height) {
    for (let x = 0; x < input.width; x += width) {
      const texels: Texel[] = [];
      for (const [index, decoded] of decode(x, y).entries()) {
        const [column, row] = [x + (index % width), y + Math.floor(index / width)];
        if (column >= input.width || row >= input.height) continue;
        const stored = read(column, row);
        const given = isFloat(format) ? stored.slice(0, 3).map(finiteCode) : stored;
        texels.push({ index, stored, given, decoded });
      }
      yield { x, y, texels };
    }
  }
}
