import { emptyCounts, type Counts } from '../../core/steps/counts.ts';
import { BRIGHTEST, type SkyResizeStep } from '../../core/steps/envmap.ts';
import type { Image } from '../../core/texture.ts';
import { across, floatsOf, meanOf, rectangleAngle, SOLID_ANGLE_ERROR, type Piece } from './sphere.ts';
import type { Expectation } from '../expectation.ts';
import { clamp } from '../rounding.ts';

const SAMPLES = 24_576;

/** The input texels under an output texel along one axis, and where they overlap it, from −1 to 1. */
function overlaps(at: number, from: number, to: number): { index: number; start: number; end: number }[] {
  const found = [];
  for (let index = Math.floor((at * from) / to); index * to < (at + 1) * from; index++) {
    const start = Math.max(across(index, from), across(at, to));
    found.push({ index, start, end: Math.min(across(index + 1, from), across(at + 1, to)) });
  }
  return found;
}

function zoneAngle(left: number, right: number, top: number, bottom: number): number {
  return Math.PI * (right - left) * (Math.sin((bottom * Math.PI) / 2) - Math.sin((top * Math.PI) / 2));
}

export function expectResize(step: SkyResizeStep, input: Image): Expectation {
  const floats = floatsOf(input);
  const cube = step.surface === 'cube';
  const [width, height] = cube ? [step.width, step.width] : [step.width / 3, step.height];
  const inputHeight = cube ? input.width : input.height;

  const mean = (x: number, y: number): ReturnType<typeof meanOf> => {
    const pieces: Piece[] = [];
    for (const row of overlaps(y % height, inputHeight, height)) {
      const stored =
        Math.floor(y / height) * inputHeight + (step.flipY ? inputHeight - 1 - row.index : row.index);
      for (const column of overlaps(x, input.width, width)) {
        const at = 4 * (stored * input.width + column.index);
        const color = [0, 1, 2].map((c) => clamp(floats[at + c], 0, BRIGHTEST));
        const weight = (cube ? rectangleAngle : zoneAngle)(column.start, column.end, row.start, row.end);
        pieces.push({ color, weight, doubt: SOLID_ANGLE_ERROR * Math.abs(weight) });
      }
    }
    return meanOf(pieces);
  };
  const channel: Expectation = (x, y) => {
    const { value, margin } = mean(Math.floor(x / 3), y);
    return { value: [value[x % 3]], margin: [margin[x % 3]] };
  };
  return Object.assign(cube ? mean : channel, { samples: SAMPLES });
}

/** The input's texels whose light is out of range. */
export function countResize(input: Image): Counts {
  const floats = floatsOf(input);
  const outside = (at: number): boolean => floats[at] < 0 || floats[at] > BRIGHTEST;
  const counts = emptyCounts();
  for (let at = 0; at < floats.length; at += 4) {
    if (outside(at) || outside(at + 1) || outside(at + 2)) counts.clamped++;
  }
  return counts;
}
