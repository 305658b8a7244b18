import type { Format } from '../../../core/formats.ts';
import { BC6H_BITS, layoutTable } from '../encode/bc6h/bc6h-modes.ts';
import { once } from '../shared/pass.ts';
import { LAYOUT_WORDS } from '../structs.generated.ts';
import { BitReader } from './bits.ts';
import { signExtended, type BlockDecoder } from './block.ts';
import { interpolated, partitions, readWeights } from './bptc.ts';

const HALF_ONE = 0x3c00;
/** Where the endpoints stop, by the number of subsets. */
const ENDPOINTS_END = [0, 65, 77];

/** Bits that lie together, in the block and in a channel of an endpoint. */
interface Field {
  /** 4 × endpoint + channel */
  channel: number;
  lowest: number;
  bits: number;
}

interface Mode {
  subsets: number;
  /** Of the first endpoint's channels. */
  bits: number;
  /** Of R, G and B in the others. Where they have fewer, they are differences from the first. */
  laterBits: number[];
  fields: Field[];
}

/** `layoutTable` gives each stored bit as 16 × its channel + its place. */
function fieldsOf(places: Uint32Array): Field[] {
  const fields: Field[] = [];
  for (const [index, place] of places.entries()) {
    if (place === places[index - 1] + 1 && place % 16 > 0) fields[fields.length - 1].bits++;
    else fields.push({ channel: place >> 4, lowest: place & 15, bits: 1 });
  }
  return fields;
}

/** By the mode's number. Four numbers are reserved. */
const modes: () => (Mode | undefined)[] = once(() => {
  const table = layoutTable();
  const byNumber = Array.from<Mode | undefined>({ length: 32 });
  for (const [row, laterBits] of BC6H_BITS.entries()) {
    const layout = table.subarray(LAYOUT_WORDS * row);
    const [number, numberBits] = layout;
    const subsets = number % 4 === 3 ? 1 : 2;
    const fields = fieldsOf(layout.subarray(numberBits, ENDPOINTS_END[subsets]));
    byNumber[number] = { subsets, bits: laterBits[3], laterBits, fields };
  }
  return byNumber;
});

function at16Bits(code: number, bits: number, signed: boolean): number {
  const size = Math.abs(code);
  if (bits === 16 || size === 0) return code;
  const largest = signed ? 0x7fff : 0xffff;
  const wide = size >= largest >> (16 - bits) ? largest : ((size << 16) + 0x8000) >>> bits;
  return code < 0 ? -wide : wide;
}

/** Channel c of endpoint e is at 4e + c. */
function readEndpoints(block: BitReader, mode: Mode, signed: boolean, endpoints: Int32Array): void {
  const { subsets, bits, laterBits, fields } = mode;
  endpoints.fill(0);
  for (const field of fields) endpoints[field.channel] |= block.read(field.bits) << field.lowest;
  for (let channel = 0; channel < 3; channel++) {
    const first = endpoints[channel];
    for (let at = channel; at < 8 * subsets; at += 4) {
      const isDifference = at > channel && laterBits[channel] < bits;
      const code = isDifference ? first + signExtended(endpoints[at], laterBits[channel]) : endpoints[at];
      endpoints[at] = at16Bits(signed ? signExtended(code, bits) : code & ((1 << bits) - 1), bits, signed);
    }
  }
}

function halfOf(value: number, signed: boolean): number {
  if (!signed) return (31 * value) >> 6;
  return value < 0 ? 0x8000 | ((-31 * value) >> 5) : (31 * value) >> 5;
}

export function bc6hDecoder({ name }: Format): BlockDecoder {
  const signed = name === 'bc6h-rgb-float';
  const [block, table, byNumber] = [new BitReader(), partitions(), modes()];
  const [ends, weights] = [new Int32Array(16), new Uint8Array(16)];
  return (file, at, texels) => {
    block.start(file, at);
    const low = block.read(2);
    const mode = byNumber[low < 2 ? low : low | (block.read(3) << 2)];
    // A reserved mode is black.
    let partition = table[1][0];
    if (mode) {
      readEndpoints(block, mode, signed, ends);
      if (mode.subsets === 2) partition = table[2][block.read(5)];
      readWeights(block, 5 - mode.subsets, partition, weights);
    } else {
      ends.fill(0);
    }
    for (let texel = 0; texel < 16; texel++) {
      const first = 8 * partition.subsets[texel];
      const red = halfOf(interpolated(ends[first], ends[first + 4], weights[texel]), signed);
      const green = halfOf(interpolated(ends[first + 1], ends[first + 5], weights[texel]), signed);
      const blue = halfOf(interpolated(ends[first + 2], ends[first + 6], weights[texel]), signed);
      texels[2 * texel] = red | (green << 16);
      texels[2 * texel + 1] = blue | (HALF_ONE << 16);
    }
  };
}
