// KTX File Format Specification 2.0, "Compressed Huffman Tables": canonical codes as in Deflate, lowest bit first.

const LONGEST_CODE = 16;
const LONGEST_LENGTH_CODE = 7;
const LENGTH_CODE_ORDER = [17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16];

/** The symbols for a run of zeros, and for repeats of the length before. The longer kind comes first. */
const ZERO_RUNS = [
  { symbol: 18, least: 11, bits: 7 },
  { symbol: 17, least: 3, bits: 3 },
];
const REPEATS = [
  { symbol: 20, least: 7, bits: 7 },
  { symbol: 19, least: 3, bits: 2 },
];

/** Appends the low `bits` of a value, at most 16. */
export type PutBits = (value: number, bits: number) => void;

export interface HuffmanCode {
  lengths: number[];
  /** With their bits reversed, ready to be put. */
  codes: number[];
}

/** The bytes that `write` puts. */
export function bitsWritten(write: (put: PutBits) => void): Uint8Array {
  let bytes = new Uint8Array(256);
  let end = 0;
  write((value, bits) => {
    if ((end >> 3) + 3 > bytes.length) {
      const larger = new Uint8Array(2 * bytes.length);
      larger.set(bytes);
      bytes = larger;
    }
    for (let rest = value << (end & 7), at = end >> 3; rest > 0; rest >>= 8) bytes[at++] |= rest & 255;
    end += bits;
  });
  return bytes.slice(0, Math.ceil(end / 8));
}

/** The depth of each leaf in a Huffman tree, for weights in rising order. Inner nodes arise in rising order too. */
function depthsOf(leaves: number[]): number[] {
  const weights = [...leaves];
  const parents: number[] = [];
  let [leaf, inner] = [0, leaves.length];
  const takeLightest = (): number => {
    const isLeaf = leaf < leaves.length && (inner === weights.length || weights[leaf] <= weights[inner]);
    const node = isLeaf ? leaf++ : inner++;
    parents[node] = weights.length;
    return weights[node];
  };
  while (weights.length < 2 * leaves.length - 1) weights.push(takeLightest() + takeLightest());
  const depths = weights.map(() => 0);
  for (let node = weights.length - 2; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
  return depths.slice(0, leaves.length);
}

function codeLengths(counts: number[], longest: number): number[] {
  const used = [...counts.keys()].filter((symbol) => counts[symbol] > 0);
  // A decoder wants a complete code, which takes two symbols.
  for (const spare of [0, 1]) if (used.length < 2 && !used.includes(spare)) used.push(spare);
  used.sort((a, b) => (counts[a] ?? 0) - (counts[b] ?? 0));
  // Raising the rarest counts makes the tree shallower.
  for (let floor = 1; ; floor *= 2) {
    const depths = depthsOf(used.map((symbol) => Math.max(counts[symbol] ?? 0, floor)));
    if (Math.max(...depths) > longest) continue;
    const lengths = Array.from({ length: Math.max(...used) + 1 }, () => 0);
    for (const [rank, symbol] of used.entries()) lengths[symbol] = depths[rank];
    return lengths;
  }
}

/** `counts` says how often each symbol occurs. */
export function huffmanCode(counts: number[], longest = LONGEST_CODE): HuffmanCode {
  const lengths = codeLengths(counts, longest);
  const codes = lengths.map(() => 0);
  for (let length = 1, next = 0; length <= longest; length++, next *= 2) {
    for (let symbol = 0; symbol < lengths.length; symbol++) {
      if (lengths[symbol] !== length) continue;
      for (let bit = 0; bit < length; bit++) codes[symbol] = 2 * codes[symbol] + ((next >> bit) & 1);
      next++;
    }
  }
  return { lengths, codes };
}

/** How often each of `size` symbols occurs. */
export function histogram(symbols: number[], size: number): number[] {
  const counts = Array.from({ length: size }, () => 0);
  for (const symbol of symbols) counts[symbol]++;
  return counts;
}

export function putSymbol(put: PutBits, { codes, lengths }: HuffmanCode, symbol: number): void {
  put(codes[symbol], lengths[symbol]);
}

function runsOf(lengths: number[]): [symbol: number, extra: number, bits: number][] {
  const runs: [number, number, number][] = [];
  for (let at = 0; at < lengths.length;) {
    const length = lengths[at];
    let count = 1;
    while (lengths[at + count] === length && count < 138) count++;
    const kinds = length === 0 ? ZERO_RUNS : lengths[at - 1] === length ? REPEATS : [];
    const kind = kinds.find(({ least }) => count >= least);
    const taken = kind ? Math.min(count, kind.least + 2 ** kind.bits - 1) : 1;
    runs.push(kind ? [kind.symbol, taken - kind.least, kind.bits] : [length, 0, 0]);
    at += taken;
  }
  return runs;
}

/** The lengths of a code, in a Huffman code of their own. */
export function putTable(put: PutBits, { lengths }: HuffmanCode): void {
  const runs = runsOf(lengths);
  const symbols = runs.map(([symbol]) => symbol);
  const code = huffmanCode(histogram(symbols, LENGTH_CODE_ORDER.length), LONGEST_LENGTH_CODE);
  const listed = LENGTH_CODE_ORDER.findLastIndex((symbol) => code.lengths[symbol] > 0) + 1;
  put(lengths.length, 14);
  put(listed, 5);
  for (const symbol of LENGTH_CODE_ORDER.slice(0, listed)) put(code.lengths[symbol] ?? 0, 3);
  for (const [symbol, extra, bits] of runs) {
    putSymbol(put, code, symbol);
    put(extra, bits);
  }
}
