// Powers of numbers from 0 to 1, which tone curves take for every texel. `**` would be most of the oracle's time.

const NODES = 16384;
/** From here on a number is within 1% of a node, so that six terms of the series are as good as float64. */
const LEAST_TABLED = 50 / NODES;

export interface PowerTable {
  exponent: number;
  atNodes: Float64Array;
  /** The binomial coefficients of (1 + d) to that power. */
  series: Float64Array;
}

let latest: PowerTable | undefined;

/** A curve's channels and a step's bands mostly ask for the same. */
export function powerTable(exponent: number): PowerTable {
  if (latest?.exponent === exponent) return latest;
  const series = new Float64Array(7).fill(1);
  for (let k = 1; k < series.length; k++) series[k] = (series[k - 1] * (exponent - k + 1)) / k;
  const atNodes = new Float64Array(NODES + 1).map((_, node) => (node / NODES) ** exponent);
  return (latest = { exponent, atNodes, series });
}

/** The power at the nearest node, times that of the ratio to it. */
export function raised({ exponent, atNodes, series: s }: PowerTable, base: number): number {
  if (!(base >= LEAST_TABLED && base <= 1 && exponent <= 1)) return base ** exponent;
  const node = Math.floor(base * NODES + 0.5);
  const d = (base * NODES) / node - 1;
  return atNodes[node] * (1 + d * (s[1] + d * (s[2] + d * (s[3] + d * (s[4] + d * (s[5] + d * s[6]))))));
}
