// The Huffman coder of PIZ and DWA: 16-bit symbols, and one more that repeats the last value.

import { viewOf } from '../../file-bytes.ts';
import { bitsAt } from './bit-fields.ts';
import { damaged } from './block.ts';

const HEADER_BYTES = 20;
const LONGEST = 58;
/** Stored lengths above `LONGEST` are runs of unused symbols: 2 to 5, or 6 plus the next byte. */
const LONG_RUN = 63;
const LOOKUP_BITS = 12;
const LENGTH_BITS = 6;

/** A canonical code in which longer codes have lower values. */
interface Code {
  /** By length: its symbols in order, and the code of the first. */
  symbols: number[][];
  firstCodes: number[];
  /** The entry of the short code that each run of bits starts with, or 0. */
  lookup: Int32Array;
}

function entryOf(symbol: number, length: number): number {
  return (symbol << LENGTH_BITS) | length;
}

function readLengths(data: Uint8Array, first: number, last: number): { symbols: number[][]; end: number } {
  const symbols = Array.from({ length: LONGEST + 1 }, (): number[] => []);
  let position = 8 * HEADER_BYTES;
  for (let symbol = first; symbol <= last; symbol++) {
    const length = bitsAt(data, position, LENGTH_BITS);
    position += LENGTH_BITS;
    if (length === LONG_RUN) {
      symbol += bitsAt(data, position, 8) + 5;
      position += 8;
    } else if (length > LONGEST) symbol += length - LONGEST;
    else if (length > 0) symbols[length].push(symbol);
  }
  return { symbols, end: Math.ceil(position / 8) };
}

function buildCode(symbols: number[][]): Code {
  const firstCodes = symbols.map(() => 0);
  const lookup = new Int32Array(1 << LOOKUP_BITS);
  for (let length = LONGEST, code = 0; length > 0; length--) {
    firstCodes[length] = code;
    if (code + symbols[length].length > 2 ** length) throw damaged('Huffman codes');
    if (length <= LOOKUP_BITS) {
      const span = 1 << (LOOKUP_BITS - length);
      for (const [index, symbol] of symbols[length].entries()) {
        lookup.fill(entryOf(symbol, length), (code + index) * span, (code + index + 1) * span);
      }
    }
    code = (code + symbols[length].length) >> 1;
  }
  return { symbols, firstCodes, lookup };
}

function longEntry({ symbols, firstCodes }: Code, bits: Uint8Array, position: number): number {
  let code = bitsAt(bits, position, LOOKUP_BITS);
  for (let length = LOOKUP_BITS + 1; length <= LONGEST; length++) {
    code = 2 * code + bitsAt(bits, position + length - 1, 1);
    const index = code - firstCodes[length];
    if (index >= 0 && index < symbols[length].length) return entryOf(symbols[length][index], length);
  }
  throw damaged('Huffman codes');
}

/** Decodes exactly `count` values. */
export function decodeHuffman(data: Uint8Array, count: number): Uint16Array {
  const values = new Uint16Array(count);
  if (count === 0) return values;
  if (data.length < HEADER_BYTES) throw damaged('Huffman codes');
  const [first, repeat, , bitCount] = [0, 4, 8, 12].map((at) => viewOf(data).getUint32(at, true));
  if (repeat > 1 << 16) throw damaged('Huffman codes');
  const { symbols, end } = readLengths(data, first, repeat);
  const bits = data.subarray(end);
  if (bitCount > 8 * bits.length) throw damaged('Huffman codes');
  const code = buildCode(symbols);
  let position = 0;
  let to = 0;
  while (position < bitCount && to < count) {
    const entry = code.lookup[bitsAt(bits, position, LOOKUP_BITS)] || longEntry(code, bits, position);
    position += entry & ((1 << LENGTH_BITS) - 1);
    if (entry >> LENGTH_BITS === repeat) {
      values.fill(values[to - 1], to, (to += bitsAt(bits, position, 8)));
      position += 8;
    } else values[to++] = entry >> LENGTH_BITS;
  }
  if (position !== bitCount || to !== count) throw damaged('Huffman codes');
  return values;
}
