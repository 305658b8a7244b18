import type { SourceInfo } from '../core/source.ts';
import type { Primaries } from '../core/texture.ts';

/** CIE x and y of red, green, blue and white. */
export const CHROMATICITIES: Record<Exclude<Primaries, 'unspecified'>, number[]> = {
  bt709: [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.329],
  'display-p3': [0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329],
  'adobe-rgb': [0.64, 0.33, 0.21, 0.71, 0.15, 0.06, 0.3127, 0.329],
  bt2020: [0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329],
  acescg: [0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767],
};

/** Files give three or four decimals. */
const TOLERANCE = 0.002;

type NamedPrimaries = Pick<SourceInfo, 'primaries' | 'warnings'>;

export function unknownPrimaries(description: string): NamedPrimaries {
  const message = `the file's colour primaries (${description}) are not among those that can be carried over; its stored values are used unconverted`;
  return { primaries: 'unspecified', warnings: [{ code: 'primaries-ignored', message }] };
}

export function sameChromaticities(a: number[], b: number[]): boolean {
  return a.every((value, index) => Math.abs(value - b[index]) <= TOLERANCE);
}

export function namePrimaries(chromaticities: number[]): NamedPrimaries {
  const match = Object.entries(CHROMATICITIES).find(([, known]) => sameChromaticities(known, chromaticities));
  if (match) return { primaries: match[0] as Primaries, warnings: [] };
  return unknownPrimaries(chromaticities.map((value) => Number(value.toFixed(4))).join(' '));
}
