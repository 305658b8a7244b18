import { BRIGHTEST, type SkyResizeStep } from '../../core/steps/envmap.ts';
import { blankAnswer, emptyTally, type Expectation, type Tally } from '../expectation.ts';
import { floatsOf, type Rows } from '../texels.ts';
import { across, addPiece, meanOf, noPieces, rectangleAngle, SOLID_ANGLE_ERROR } from './sphere.ts';

interface Overlap {
  index: number;
  start: number;
  end: number;
}

/** The input texels under an output texel along one axis, and where they overlap it, from −1 to 1. */
function overlaps(at: number, from: number, to: number): Overlap[] {
  const found = [];
  for (let index = Math.floor((at * from) / to); index * to < (at + 1) * from; index++) {
    const start = Math.max(across(index, from), across(at, to));
    found.push({ index, start, end: Math.min(across(index + 1, from), across(at + 1, to)) });
  }
  return found;
}

/** The solid angle between two parallels, for each unit of a panorama's width. */
function zoneAngle(top: number, bottom: number): number {
  return Math.PI * (Math.sin((bottom * Math.PI) / 2) - Math.sin((top * Math.PI) / 2));
}

/** The rows under row `y`. Their indices are those of the input as it is stored. */
export function rowsUnder({ surface, flipY, inputs: [input], ...step }: SkyResizeStep, y: number): Overlap[] {
  const [from, to] = surface === 'cube' ? [input.width, step.width] : [input.height, step.height];
  return overlaps(y % to, from, to).map((row) => ({
    ...row,
    index: Math.floor(y / to) * from + (flipY ? from - 1 - row.index : row.index),
  }));
}

export function expectResize(step: SkyResizeStep, input: Rows): Expectation {
  const floats = floatsOf(input);
  const { top = 0 } = input;
  const cube = step.surface === 'cube';
  const width = cube ? step.width : step.width / 3;
  const columns = Array.from({ length: width }, (_, x) => overlaps(x, input.width, width));
  const [pieces, color, single] = [noPieces(), blankAnswer(4), blankAnswer(1)];
  // Texels are asked for in order, and a panorama's three times each.
  let [lastX, lastY] = [-1, -1];
  let rows: Overlap[] = [];
  let zones: number[] = [];

  const mean: Expectation = (x, y) => {
    if (x === lastX && y === lastY) return color;
    if (y !== lastY) {
      rows = rowsUnder(step, y);
      zones = rows.map(({ start, end }) => zoneAngle(start, end));
    }
    lastX = x;
    lastY = y;
    pieces.count = 0;
    for (let j = 0; j < rows.length; j++) {
      const row = rows[j];
      for (const { index, start, end } of columns[x]) {
        const weight = cube ? rectangleAngle(start, end, row.start, row.end) : (end - start) * zones[j];
        const at = 4 * ((row.index - top) * input.width + index);
        addPiece(pieces, floats, at, weight, SOLID_ANGLE_ERROR * Math.abs(weight), BRIGHTEST);
      }
    }
    return meanOf(pieces, color);
  };
  if (cube) return mean;
  return (x, y) => {
    mean(Math.floor(x / 3), y);
    single.value[0] = color.value[x % 3];
    single.margin[0] = color.margin[x % 3];
    return single;
  };
}

/** The input's texels whose light is out of range. */
export function countResize(input: Rows): Tally {
  const floats = floatsOf(input);
  const outside = (at: number): boolean => floats[at] < 0 || floats[at] > BRIGHTEST;
  const tally = emptyTally();
  for (let at = 0; at < floats.length; at += 4) {
    if (outside(at) || outside(at + 1) || outside(at + 2)) tally.counts.clamped++;
  }
  return tally;
}
