// The running account of one level: its errors, its bad texels and its difference image.

import { LISTED_MISMATCHES, type LevelVerdict } from '../core/report.ts';
import type { Size } from '../core/texture.ts';

export interface Judgement extends LevelVerdict {
  /** RGB texels, where a picture was asked for. */
  picture?: Uint8Array;
}

/** How a level is judged. */
export interface Terms {
  layer: number;
  /** A channel may also lie this many codes from the correctly rounded one. */
  tolerance?: number;
  picture?: boolean;
  /** Only whether it passes matters, so the first mismatch ends the work. */
  stopEarly?: boolean;
}

export function openVerdict(level: number, { width, height }: Size, terms: Terms): Judgement {
  return {
    level,
    width,
    height,
    texels: width * height,
    mismatches: 0,
    maxError: 0,
    tolerance: 0.5 + (terms.tolerance ?? 0),
    firstMismatches: [],
    ...(terms.picture ? { picture: new Uint8Array(3 * width * height) } : {}),
  };
}

function forJson(texel: number[]): (number | string)[] {
  return texel.map((value) => (Number.isFinite(value) ? value + 0 : String(value)));
}

export function addMismatch(
  verdict: Judgement,
  place: { layer: number; x: number; y: number },
  expected: number[],
  actual: number[],
): void {
  if (verdict.mismatches++ >= LISTED_MISMATCHES) return;
  verdict.firstMismatches.push({ ...place, expected: forJson(expected), actual: forJson(actual) });
}

/** Marks a texel that is not the expected one. An error of 256 codes or more is yellow. */
export function paint({ picture }: Judgement, index: number, accepted: boolean, error: number): void {
  if (!picture || picture[3 * index] > 0) return;
  const green = error < 256 ? Math.min(255, 32 * Math.log2(Math.max(error, 1))) : 255;
  picture.set(accepted ? [0, 0, 255] : [255, green, 0], 3 * index);
}
