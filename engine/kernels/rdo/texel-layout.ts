// The layouts of BC1 to BC7 and UASTC, which have an index of whole bits for each of 16 texels.

import { ROW, type IndexLayout } from './index-layout.ts';

interface Shape {
  bytes: number;
  firstBit: number;
  /** The bits of an index, in each plane. */
  planes: number[];
  /** Each texel has its indices together. Otherwise one plane follows the other. */
  interleaved?: boolean;
  loneChannel?: number;
  /** Which plane is that of `loneChannel`. */
  lonePlane?: number;
  /** The first index of a plane has no highest bit, and the last value is the second endpoint. Otherwise value 1 is. */
  anchored: boolean;
}

/** The last eight texels, none of which is an anchor, show eight entries of the palette at a time. */
const SHOWN = 8;

export function texelLayout(shape: Shape): IndexLayout {
  const { bytes, firstBit, planes, interleaved, loneChannel = -1, lonePlane = 1, anchored } = shape;
  const count = 16 * planes.length;
  const texelOf = Uint8Array.from({ length: count }, (_, at) => (interleaved ? at / planes.length : at % 16));
  const planeOf = Uint8Array.from({ length: count }, (_, at) => (interleaved ? at % planes.length : at / 16));
  const widths = planeOf.map((plane, at) => planes[plane] - Number(anchored && texelOf[at] === 0));
  const starts = widths.map((_, at) => widths.subarray(0, at).reduce((sum, bits) => sum + bits, firstBit));
  const levels = widths.map((bits) => 1 << bits);
  const entries = 1 << Math.max(...planes);
  // An index lies within two bytes.
  const pairs = starts.map((start) => Math.min(start >> 3, bytes - 2));
  const shifts = starts.map((start, at) => start - 8 * pairs[at]);
  const [samples, decoded] = [new Uint8Array(count), new Int32Array(64)];

  function write(block: DataView, indices: Uint8Array): void {
    for (let at = 0; at < count; at++) {
      const mask = (levels[at] - 1) << shifts[at];
      const others = block.getUint16(pairs[at], true) & ~mask;
      block.setUint16(pairs[at], others | ((indices[at] << shifts[at]) & mask), true);
    }
  }

  return {
    levels,
    lineBytes: firstBit >> 3,
    indexBytes: bytes - Math.ceil(firstBit / 8),
    loneChannel,
    anchored,
    farEnd: anchored ? entries - 1 : 1,
    write,

    read(file, first, indices) {
      for (let at = 0; at < count; at++)
        indices[at] = (file.getUint16(first + pairs[at], true) >> shifts[at]) & (levels[at] - 1);
    },

    paletteOf(block, decode) {
      const palette = new Int32Array(4 * entries);
      for (let first = 0; first < entries; first += SHOWN) {
        for (let at = 0; at < count; at++) samples[at] = first + (texelOf[at] % SHOWN);
        write(block, samples);
        decode(block, 0, decoded);
        for (let code = 0; code < 4 * Math.min(entries, SHOWN); code++)
          palette[4 * first + code] = decoded[4 * (16 - SHOWN) + code];
      }
      return palette;
    },

    tabulate(palette, texels, errors) {
      for (let at = 0; at < count; at++) {
        const texel = 4 * texelOf[at];
        const isLone = loneChannel >= 0 && planeOf[at] === lonePlane;
        for (let value = 0, entry = 0; value < levels[at]; value++, entry += 4) {
          const red = palette[entry] - texels[texel];
          const green = palette[entry + 1] - texels[texel + 1];
          const blue = palette[entry + 2] - texels[texel + 2];
          const alpha = palette[entry + 3] - texels[texel + 3];
          const lone = loneChannel < 0 ? 0 : palette[entry + loneChannel] - texels[texel + loneChannel];
          errors[ROW * at + value] = isLone
            ? lone * lone
            : red * red + green * green + blue * blue + alpha * alpha - lone * lone;
        }
      }
    },
  };
}
