import { endpointValues, type Range } from '../astc/ranges.ts';

/**
 * A word for each number from 0 to 255. Its bytes are the value of that rank, the rank of the largest value that does
 * not exceed the number, and the code that a block stores for that rank.
 */
export function rangeTable(range: Range): Uint32Array {
  const values = endpointValues(range);
  const ranked = values.toSorted((a, b) => a - b);
  return Uint32Array.from({ length: 256 }, (_, number) => {
    const value = ranked.at(number) ?? 255;
    const below = ranked.findLastIndex((other) => other <= number);
    return value | (below << 8) | (values.indexOf(value) << 16);
  });
}
