// Block statistics by their definition: every level straight from the source.

import { FORMATS } from '../core/formats.ts';
import type { TilesStep, ChannelReduction } from '../core/steps/tiles.ts';
import type { Image } from '../core/texture.ts';
import { FLOAT_ERROR, FLUSH_ERROR, type Expectation } from './expectation.ts';
import { clamp, highest } from './rounding.ts';
import { texelReader } from './texels.ts';

interface Bounded {
  value: number;
  margin: number;
}

const LARGEST = highest(FORMATS.r32float, 0);

/** Sums may be kept 2¹⁴ times smaller, so that they cannot overflow. A flush then loses that much more. */
const FLUSHED = FLUSH_ERROR * 2 ** 14;

/** A term meets three additions at each level, after at most one product. One more covers second-order errors. */
function sum(terms: number[], level: number): Bounded {
  const size = terms.reduce((total, term) => total + Math.abs(term), 0);
  return {
    value: terms.reduce((total, term) => total + term, 0),
    margin: (3 * level + 2) * FLOAT_ERROR * size + 2 * terms.length * FLUSHED,
  };
}

/** WGSL divides to within 2.5 units in the last place. */
function quotient(above: Bounded, below: Bounded): Bounded {
  const value = below.value === 0 ? 0 : above.value / below.value;
  const least = Math.abs(below.value) - below.margin;
  if (least <= 0) return { value, margin: Infinity };
  const carried = (above.margin + Math.abs(value) * below.margin) / least;
  return { value, margin: carried + 3 * FLOAT_ERROR * (Math.abs(value) + carried) + FLUSHED };
}

function weightedMean(values: number[], weights: number[], level: number): Bounded {
  if (weights.every((weight) => weight === 0)) return { value: 0, margin: 0 };
  const products = sum(
    values.map((value, index) => clamp(value * weights[index], -LARGEST, LARGEST)),
    level,
  );
  // Where one factor is flushed, the whole product is lost.
  const lost = values.reduce((total, value, index) => total + Math.abs(value) + Math.abs(weights[index]), 0);
  return quotient({ ...products, margin: products.margin + lost * FLUSHED }, sum(weights, level));
}

/** The texel that wins the fold to which `channel` belongs. */
function winner(block: number[][], reductions: readonly ChannelReduction[], channel: number): number[] {
  const key = reductions.findLastIndex((reduction, index) => index <= channel && reduction !== 'payload');
  const beats = (a: number[], b: number[]): boolean => {
    if (a[key] !== b[key]) return reductions[key].endsWith('max') ? a[key] > b[key] : a[key] < b[key];
    for (let next = key + 1; reductions[next] === 'payload'; next++)
      if (a[next] !== b[next]) return a[next] < b[next];
    return false;
  };
  return block.reduce((best, texel) => (beats(texel, best) ? texel : best));
}

/** One channel of a block's statistics. Texels may have any number of channels. */
function reduceBlock(
  block: number[][],
  reductions: readonly ChannelReduction[],
  channel: number,
  level: number,
): Bounded {
  const column = (index: number): number[] => block.map((texel) => texel[index]);
  switch (reductions[channel]) {
    case 'sum':
    case 'weight':
      return sum(column(channel), level);
    case 'average':
      return quotient(sum(column(channel), level), { value: block.length, margin: 0 });
    case 'weighted':
      return weightedMean(column(channel), column(reductions.indexOf('weight')), level);
    case 'min':
    case 'max':
    case 'argmin':
    case 'argmax':
    case 'payload':
      return { value: winner(block, reductions, channel)[channel], margin: 0 };
  }
}

export function expectTiles({ level, rule }: TilesStep, [input]: Image[]): Expectation {
  const read = texelReader(input);
  const side = 2 ** level;
  const span = (block: number, size: number): number[] => {
    const indices = Array.from({ length: side }, (_, offset) => block * side + offset);
    return rule.edges === 'clamp'
      ? indices.map((index) => Math.min(index, size - 1))
      : indices.filter((index) => index < size);
  };
  return (x, y) => {
    const columns = span(x, input.width);
    const block = span(y, input.height).flatMap((row) => columns.map((column) => read(column, row)));
    const channels = rule.reductions.map((_, channel) => reduceBlock(block, rule.reductions, channel, level));
    return { value: channels.map(({ value }) => value), margin: channels.map(({ margin }) => margin) };
  };
}
