// Fields that cross the bytes of a block.

export function reversed(word: number): number {
  word = ((word >>> 1) & 0x5555_5555) | ((word & 0x5555_5555) << 1);
  word = ((word >>> 2) & 0x3333_3333) | ((word & 0x3333_3333) << 2);
  word = ((word >>> 4) & 0x0f0f_0f0f) | ((word & 0x0f0f_0f0f) << 4);
  word = ((word >>> 8) & 0x00ff_00ff) | ((word & 0x00ff_00ff) << 8);
  return (word >>> 16) | (word << 16);
}

/** Reads a block of 128 bits from its lowest bit up. */
export class BitReader {
  readonly #words = new Int32Array(5);
  #position = 0;

  start(file: DataView, at: number): void {
    for (let word = 0; word < 4; word++) this.#words[word] = file.getInt32(at + 4 * word, true);
    this.#position = 0;
  }

  /** From its highest bit down, as ASTC's weights run. */
  startReversed(file: DataView, at: number): void {
    for (let word = 0; word < 4; word++) this.#words[3 - word] = reversed(file.getInt32(at + 4 * word, true));
    this.#position = 0;
  }

  seek(position: number): void {
    this.#position = position;
  }

  read(bits: number): number {
    const word = this.#position >> 5;
    const shift = this.#position & 31;
    this.#position += bits;
    // In two shifts, since one of 32 would be one of 0.
    return (
      ((this.#words[word] >>> shift) | ((this.#words[word + 1] << 1) << (31 - shift))) & ((1 << bits) - 1)
    );
  }
}
