// Tone curves, from an encoded value to linear light. Both run from 0 to 1, and a curve never falls.

/** ICC.1's parametric function 4, which holds the others: `(a·x + b)^g + e` from `d` up, and `c·x + f` below. */
export type ParametricCurve = Record<'g' | 'a' | 'b' | 'c' | 'd' | 'e' | 'f', number>;

/** Evenly spaced samples are joined by straight lines. */
export type Curve = ParametricCurve | number[];

export function powerCurve(g: number): ParametricCurve {
  return { g, a: 1, b: 0, c: 0, d: 0, e: 0, f: 0 };
}

function curveWithToe(g: number, scale: number, slope: number, d: number): ParametricCurve {
  return { g, a: 1 / scale, b: (scale - 1) / scale, c: 1 / slope, d, e: 0, f: 0 };
}

/** The curves that a KTX2 file can name. `itu` is that of BT.709 and BT.2020, with the latter's exact constants. */
export const TRANSFERS = {
  linear: powerCurve(1),
  srgb: curveWithToe(2.4, 1.055, 12.92, 0.04045),
  itu: curveWithToe(1 / 0.45, 1.09929682680944, 4.5, 4.5 * 0.018053968510807),
  'adobe-rgb': powerCurve(563 / 256),
};

export type Transfer = keyof typeof TRANSFERS;

export function curveAt(curve: Curve, x: number): number {
  if (Array.isArray(curve)) {
    const position = x * (curve.length - 1);
    const below = Math.min(Math.floor(position), curve.length - 2);
    return curve[below] + (curve[below + 1] - curve[below]) * (position - below);
  }
  const { g, a, b, c, d, e, f } = curve;
  // Rounded parameters can leave the upper part starting below the end of the toe.
  const light = x < d ? c * x + f : Math.max(Math.max(a * x + b, 0) ** g + e, c * d + f);
  return Math.min(Math.max(light, 0), 1);
}

/** Within one 8-bit code everywhere, which covers the vendors' sampled and rounded copies of a curve. */
function follows(curve: Curve, wanted: Curve): boolean {
  if (curve === wanted) return true;
  const wantedAt = (code: number): number => curveAt(wanted, Math.min(Math.max(code / 255, 0), 1));
  const sampleStep = 1 / 65535;
  for (let code = 0; code < 256; code++) {
    const light = curveAt(curve, code / 255);
    if (light < wantedAt(code - 1) - sampleStep || light > wantedAt(code + 1) + sampleStep) return false;
  }
  return true;
}

/** The named curve that all of these follow. */
export function transferOf(curves: Curve[]): Transfer | undefined {
  return (Object.keys(TRANSFERS) as Transfer[]).find((name) =>
    curves.every((curve) => follows(curve, TRANSFERS[name])),
  );
}
