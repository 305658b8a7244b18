// A block of one subset is a line between two endpoints, and then indices that choose points on it.

/** Writes four codes for each texel of the block at byte `at`. */
export type Decode = (file: DataView, at: number, codes: Int32Array) => void;

export const MOST_INDICES = 64;
/** An index has no more values than this, and a table of errors has a row of this length for each index. */
export const ROW = 32;

/** Where some blocks keep their indices. Any indices of a layout make a legal block with any line of that layout. */
export interface IndexLayout {
  /** How many values each index has. */
  levels: Uint8Array;
  /** Whole bytes before the first index, and after the last bit that is no index. */
  lineBytes: number;
  indexBytes: number;
  /** The channel that has indices of its own, or −1. */
  loneChannel: number;
  /** The first texel must lie in the first half of the line. */
  anchored: boolean;
  /** Which entry of the palette is the second endpoint. Entry 0 is the first. */
  farEnd: number;
  read(file: DataView, at: number, indices: Uint8Array): void;
  write(block: DataView, indices: Uint8Array): void;
  /** Four codes for each entry. It overwrites the block's indices. */
  paletteOf(block: DataView, decode: Decode): Int32Array;
  /** Fills the table with what each value of each index adds to the squared error, or about that. */
  tabulate(palette: Int32Array, texels: Int32Array, errors: Float64Array): void;
}
