// The transfer function of IEC 61966-2-1.

export function srgbToLinear(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

const POWER = 1 / 2.4;

/** `**` would take a third of the oracle's time. So the power is tabled at this many nodes from 0 to 1. */
const NODES = 16384;
const AT_NODES = new Float64Array(NODES + 1).map((_, node) => (node / NODES) ** POWER);

/** The binomial coefficients of (1 + d) to that power. */
const [B1, B2, B3, B4, B5, B6] = [1, 2, 3, 4, 5, 6].map((order) => {
  let coefficient = 1;
  for (let k = 0; k < order; k++) coefficient *= (POWER - k) / (k + 1);
  return coefficient;
});

/** Of light that is past the curve's straight part. It is then within 1% of a node, and the series within 2⁻⁵² of its sum. */
function raised(linear: number): number {
  if (!(linear <= 1)) return linear ** POWER;
  const node = Math.floor(linear * NODES + 0.5);
  const d = (linear * NODES) / node - 1;
  return AT_NODES[node] * (1 + d * (B1 + d * (B2 + d * (B3 + d * (B4 + d * (B5 + d * B6))))));
}

export function linearToSrgb(linear: number): number {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * raised(linear) - 0.055;
}

const tables = new Map<number, Float64Array>();

/** The light of each code from 0 to `highest`. */
export function lightOfCodes(highest: number): Float64Array {
  if (!tables.has(highest))
    tables.set(
      highest,
      new Float64Array(highest + 1).map((_, code) => srgbToLinear(code / highest)),
    );
  return tables.get(highest)!;
}
