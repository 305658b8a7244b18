// Blocks written field by field.

/** The bytes of `[value, bits]` fields, lowest bit first. */
export function packed(...fields: number[][]): Uint8Array {
  const bits = fields.flatMap(([value, count]) =>
    Array.from({ length: count }, (_, bit) => (value >> bit) & 1),
  );
  return new Uint8Array(bits.length / 8).map((_, at) =>
    bits.slice(8 * at, 8 * at + 8).reduce((byte, bit, place) => byte | (bit << place)),
  );
}

export function repeated<Item>(item: Item, count: number): Item[] {
  return Array.from({ length: count }, () => item);
}

/** An ASTC block of one colour, given as four 16-bit values. */
export function voidExtent(color: number[], extent = repeated(8191, 4), flags = 0b110): Uint8Array {
  const fields = [...extent.map((edge) => [edge, 13]), ...color.map((value) => [value, 16])];
  return packed([0x1fc, 9], [flags, 3], ...fields);
}
