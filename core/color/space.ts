import { powerCurve, TRANSFERS, type Curve } from './curve.ts';
import { applied, diagonal, inverse, product, transposed, type Matrix, type Vector } from './matrix.ts';

/** What red, green and blue mean. */
export interface ColorSpace {
  /** One a channel. */
  curves: Curve[];
  /** From linear RGB to XYZ, with (1, 1, 1) at `D50`. */
  toXyz: Matrix;
  /** CIE x and y of red, green, blue and white before they were adapted to D50, where they are known. */
  chromaticities?: number[];
  /** It holds luminance alone, in all three channels. */
  grey?: boolean;
}

/** The white of the ICC connection space. */
export const D50 = [0.9642, 1, 0.8249];

const BRADFORD = [
  [0.8951, 0.2664, -0.1614],
  [-0.7502, 1.7135, 0.0367],
  [0.0389, -0.0685, 1.0296],
];

/** The primaries that a KTX2 file can name. */
export const CHROMATICITIES = {
  bt709: [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329],
  'display-p3': [0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329],
  'adobe-rgb': [0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.329],
  bt2020: [0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329],
  acescg: [0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767],
};

type NamedPrimaries = keyof typeof CHROMATICITIES;

/** Wide enough for the vendors' sRGB profiles. Display P3, the nearest other space, is 0.08 away. */
const COLORANT_TOLERANCE = 0.003;

export function xyzOf(x: number, y: number): Vector {
  return [x / y, 1, (1 - x - y) / y];
}

/** Bradford's chromatic adaptation. */
export function adaptationToD50(white: Vector): Matrix {
  const [given, wanted] = [white, D50].map((xyz) => applied(BRADFORD, xyz));
  const gains = diagonal(wanted.map((cone, index) => cone / given[index]));
  return product(inverse(BRADFORD), product(gains, BRADFORD));
}

/** Moves the sum of the colorants onto D50, so that white and greys come through any conversion unchanged. */
export function balanced(toXyz: Matrix): Matrix {
  return product(adaptationToD50(applied(toXyz, [1, 1, 1])), toXyz);
}

/** The primaries span a space, and within bounds that keep a conversion's matrix under 2¹⁴ a row. */
export function isSound({ toXyz }: Pick<ColorSpace, 'toXyz'>): boolean {
  const within = (matrix: Matrix, bound: number): boolean =>
    matrix.flat().every((entry) => Math.abs(entry) <= bound);
  return within(toXyz, 4) && within(inverse(toXyz), 256);
}

export function spaceOf(chromaticities: number[], curve: Curve): ColorSpace {
  const [red, green, blue, white] = [0, 2, 4, 6].map((at) => chromaticities.slice(at, at + 2));
  const directions = transposed([red, green, blue].map(([x, y]) => [x, y, 1 - x - y]));
  const amounts = applied(inverse(directions), xyzOf(white[0], white[1]));
  const toXyz = balanced(product(directions, diagonal(amounts)));
  return { curves: [curve, curve, curve], toXyz, chromaticities };
}

export const SPACES = {
  srgb: spaceOf(CHROMATICITIES.bt709, TRANSFERS.srgb),
  'srgb-linear': spaceOf(CHROMATICITIES.bt709, TRANSFERS.linear),
  'display-p3': spaceOf(CHROMATICITIES['display-p3'], TRANSFERS.srgb),
  'adobe-rgb': spaceOf(CHROMATICITIES['adobe-rgb'], TRANSFERS['adobe-rgb']),
  // A pure power, as in the ProPhoto RGB profile that image editors use.
  prophoto: spaceOf([0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001, 0.3457, 0.3585], powerCurve(1.8)),
  rec2020: spaceOf(CHROMATICITIES.bt2020, TRANSFERS.itu),
  acescg: spaceOf(CHROMATICITIES.acescg, TRANSFERS.linear),
};

export type SpaceName = keyof typeof SPACES;

export function withCurve(space: ColorSpace, curve: Curve): ColorSpace {
  return { ...space, curves: [curve, curve, curve] };
}

const COLORANTS = Object.entries(CHROMATICITIES).map(
  ([name, points]) => [name as NamedPrimaries, spaceOf(points, TRANSFERS.linear).toXyz.flat()] as const,
);

export function primariesOf({ toXyz }: ColorSpace): NamedPrimaries | 'unspecified' {
  const entries = toXyz.flat();
  const match = COLORANTS.find(([, known]) =>
    known.every((entry, index) => Math.abs(entry - entries[index]) < COLORANT_TOLERANCE),
  );
  return match?.[0] ?? 'unspecified';
}

/** A profile gives only colorants that were adapted to D50, which is then its white. */
export function chromaticitiesOf({ toXyz, chromaticities }: ColorSpace): number[] {
  return (
    chromaticities ?? [...transposed(toXyz), D50].flatMap(([x, y, z]) => [x / (x + y + z), y / (x + y + z)])
  );
}

/** From linear light in one space to linear light in another. Each row adds up to 1. */
export function fusedMatrix(from: ColorSpace, to: ColorSpace): Matrix {
  if (to.grey) return [from.toXyz[1], from.toXyz[1], from.toXyz[1]];
  // Where two spaces share a primary, rounding leaves a trace in place of a zero.
  return product(inverse(to.toXyz), from.toXyz).map((row) =>
    row.map((entry) => (Math.abs(entry) < 1e-12 ? 0 : entry)),
  );
}
