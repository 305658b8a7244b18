import { TRANSFERS } from '../core/color/curve.ts';
import { CHROMATICITIES, isSound, spaceOf } from '../core/color/space.ts';
import type { SourceInfo } from '../core/source.ts';
import type { Primaries } from '../core/texture.ts';

/** Files give three or four decimals. */
const TOLERANCE = 0.002;

type NamedPrimaries = Pick<SourceInfo, 'primaries' | 'space' | 'warnings'>;

export function unknownPrimaries(description: string, remedy = ''): NamedPrimaries {
  const message = `the file's colour primaries (${description}) are not among those that can be carried over; its stored values are used unconverted${remedy}`;
  return { primaries: 'unspecified', warnings: [{ code: 'primaries-ignored', message }] };
}

export function sameChromaticities(a: number[], b: number[]): boolean {
  return a.every((value, index) => Math.abs(value - b[index]) <= TOLERANCE);
}

/** For EXR and Radiance files, which hold linear light. */
export function namePrimaries(chromaticities: number[]): NamedPrimaries {
  const match = Object.entries(CHROMATICITIES).find(([, known]) => sameChromaticities(known, chromaticities));
  if (match) return { primaries: match[0] as Primaries, warnings: [] };
  const space = spaceOf(chromaticities, TRANSFERS.linear);
  const description = chromaticities.map((value) => Number(value.toFixed(4))).join(' ');
  if (!isSound(space)) return unknownPrimaries(description);
  return { ...unknownPrimaries(description, '; give icc=convert for linear sRGB'), space };
}
