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
