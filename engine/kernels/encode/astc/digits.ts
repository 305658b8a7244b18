// In an ASTC block, five digits in base 3 share 8 bits, and three in base 5 share 7.

function bitsOf(value: number, lowest: number, count: number): number {
  return (value >> lowest) & ((1 << count) - 1);
}

function threeTrits(packed: number): number[] {
  const [low, middle, high] = [bitsOf(packed, 0, 2), bitsOf(packed, 2, 2), packed >> 4];
  if (low === 3) return [middle === 3 ? 2 : middle, high, 2];
  return middle === 3 ? [low, 2, 2] : [low, middle, high];
}

function trits(packed: number): number[] {
  if (bitsOf(packed, 2, 3) === 7) return [...threeTrits(((packed >> 5) << 2) | (packed & 3)), 2, 2];
  const [fourth, fifth] = [bitsOf(packed, 5, 2), packed >> 7];
  return [...threeTrits(packed & 31), ...(fourth === 3 ? [fifth, 2] : [fourth, fifth])];
}

function quints(packed: number): number[] {
  const [middle, high] = [bitsOf(packed, 3, 2), packed >> 5];
  const escaped = bitsOf(packed, 1, 2) === 3;
  if (escaped && high === 0) return [4, 4, packed & 1 ? 4 : middle];
  const low = escaped ? ((3 - high) << 1) | (packed & 1) : packed & 7;
  return [...(low === 5 ? [middle, 4] : [low, middle]), escaped ? 4 : high];
}

/** The digits that each value of the shared bits stands for. */
export function digitGroups(base: 3 | 5): number[][] {
  return Array.from({ length: base === 3 ? 256 : 128 }, (_, packed) => (base === 3 ? trits : quints)(packed));
}

/**
 * The shared bits of each group, which is numbered with its first digit lowest. Where several values would do, it is
 * the least, so that a group which ends in zeros can be cut short.
 */
export function packedDigits(base: 3 | 5): number[] {
  const numbers = digitGroups(base).map((digits) =>
    digits.reduceRight((number, digit) => number * base + digit),
  );
  return Array.from({ length: Math.max(...numbers) + 1 }, (_, number) => numbers.indexOf(number));
}
