import { hasSignature, textAt, viewOf } from './file-bytes.ts';

/** The sRGB primaries in the D50 connection space. */
const SRGB_COLORANTS = {
  rXYZ: [0.4361, 0.2225, 0.0139],
  gXYZ: [0.3851, 0.7169, 0.0971],
  bXYZ: [0.1431, 0.0606, 0.7141],
};
/** Wide enough for the vendors' sRGB profiles. Display P3, the nearest other space, is 0.08 away. */
const COLORANT_TOLERANCE = 0.003;
/** In linear light. A pure power of 2.2 is 0.008 away from sRGB. */
const CURVE_TOLERANCE = 0.002;
const PROBES = [0.05, 0.1, 0.25, 0.5, 0.75, 0.9];
const MAX_TAGS = 256;

type Curve = (encoded: number) => number;

const TRANSFERS: Record<'srgb' | 'linear', Curve> = {
  srgb: (x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4),
  linear: (x) => x,
};

export interface ProfileSummary {
  transfer: 'srgb' | 'linear' | 'other';
  /** Applying the profile would change nothing. */
  isSrgb: boolean;
}

function findTag(profile: Uint8Array, name: string): Uint8Array {
  const view = viewOf(profile);
  const count = Math.min(view.getUint32(128), MAX_TAGS);
  for (let entry = 132; entry < 132 + 12 * count; entry += 12) {
    if (!hasSignature(profile, name, entry)) continue;
    const start = view.getUint32(entry + 4);
    return profile.subarray(start, start + view.getUint32(entry + 8));
  }
  throw new RangeError(`the profile has no ${name} tag`);
}

function fixedPoint(tag: Uint8Array, offset: number): number {
  return viewOf(tag).getInt32(offset) / 0x1_0000;
}

/** ICC.1 `curveType`: the identity, a power or a table. */
function sampledCurve(tag: Uint8Array): Curve {
  const view = viewOf(tag);
  const count = view.getUint32(8);
  const entry = (index: number): number => view.getUint16(12 + 2 * index);
  if (count < 2) return (x) => x ** (count === 0 ? 1 : entry(0) / 256);
  return (x) => {
    const position = x * (count - 1);
    const below = Math.floor(position);
    return (entry(below) + (entry(below + 1) - entry(below)) * (position - below)) / 0xffff;
  };
}

/** ICC.1 `parametricCurveType`, functions 0 to 4. */
function parametricCurve(tag: Uint8Array): Curve {
  const kind = viewOf(tag).getUint16(8);
  const length = [1, 3, 4, 5, 7][kind];
  const [g, a = 1, b = 0, c = 0, d = 0, e = 0, f = 0] = Array.from({ length }, (_, i) =>
    fixedPoint(tag, 12 + 4 * i),
  );
  if (kind < 3) return (x) => Math.max(0, a * x + b) ** g + c;
  return (x) => (x >= d ? (a * x + b) ** g + e : c * x + f);
}

function transferOf(tags: Uint8Array[]): ProfileSummary['transfer'] {
  const curves = tags.map((tag) => (textAt(tag, 0, 4) === 'para' ? parametricCurve(tag) : sampledCurve(tag)));
  const follows = (wanted: Curve): boolean =>
    curves.every((curve) => PROBES.every((x) => Math.abs(curve(x) - wanted(x)) < CURVE_TOLERANCE));
  if (follows(TRANSFERS.srgb)) return 'srgb';
  return follows(TRANSFERS.linear) ? 'linear' : 'other';
}

function hasSrgbPrimaries(profile: Uint8Array): boolean {
  return Object.entries(SRGB_COLORANTS).every(([name, xyz]) =>
    xyz.every(
      (wanted, i) => Math.abs(fixedPoint(findTag(profile, name), 8 + 4 * i) - wanted) < COLORANT_TOLERANCE,
    ),
  );
}

/** Judges a profile by its curves and primaries, since names are unreliable. */
export function summariseProfile(profile: Uint8Array): ProfileSummary {
  try {
    const grey = hasSignature(profile, 'GRAY', 16);
    const transfer = transferOf(
      (grey ? ['kTRC'] : ['rTRC', 'gTRC', 'bTRC']).map((name) => findTag(profile, name)),
    );
    return { transfer, isSrgb: transfer === 'srgb' && (grey || hasSrgbPrimaries(profile)) };
  } catch (error) {
    // A damaged profile, or one made of lookup tables alone.
    if (error instanceof RangeError) return { transfer: 'other', isSrgb: false };
    throw error;
  }
}
