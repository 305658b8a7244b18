// "The RADIANCE File Formats", section "Picture File Format".

import type { Size } from '../../core/texture.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';

export const LABEL = 'Radiance';
/** A header logs every command that made the picture, which comes to a few kilobytes. */
const MAX_HEADER_BYTES = 1 << 18;
const BLANK_LINE_AND_RESOLUTION = /\n\r?\n([-+])([XY]) +(\d{1,9}) +([-+])([XY]) +(\d{1,9}) *\r?\n/;

/** A direction of the stored order. */
export interface Axis {
  count: number;
  /** What one step adds to a texel's index in a picture whose top row comes first. */
  stride: number;
}

export interface RadianceHeader extends Size {
  /** From scanline to scanline, and along one. */
  major: Axis;
  minor: Axis;
  xyz: boolean;
  /** The factor that has been applied to the stored values. */
  exposure: number;
  /** A further factor for each channel. */
  correction: number[];
  chromaticities?: number[];
  dataOffset: number;
}

function valuesOf(lines: string[], name: string): string[] {
  return lines
    .filter((line) => line.startsWith(`${name}=`))
    .map((line) => line.slice(name.length + 1).trim());
}

/** Each program that scales the picture adds a line, so the lines multiply. */
function factorOf(lines: string[], name: string, channel = 0): number {
  return valuesOf(lines, name).reduce(
    (product, value) => product * (Number(value.split(/\s+/)[channel]) || 1),
    1,
  );
}

function isXyz(lines: string[]): boolean {
  const format = valuesOf(lines, 'FORMAT').at(-1) ?? '32-bit_rle_rgbe';
  if (/^32-bit_rle_(rgbe|xyze)$/.test(format)) return format.endsWith('xyze');
  throw unsupportedFile(
    LABEL,
    `has the format ${JSON.stringify(format.slice(0, 40))}`,
    'save it as 32-bit_rle_rgbe',
  );
}

export function readHeader(bytes: Uint8Array): RadianceHeader {
  const text = Buffer.from(bytes.subarray(0, MAX_HEADER_BYTES)).toString('latin1');
  const match = BLANK_LINE_AND_RESOLUTION.exec(text);
  if (!match || match[2] === match[5]) throw brokenFile(LABEL, 'its header ends in no resolution line');
  const [, majorSign, majorName, majorCount, minorSign, minorName, minorCount] = match;
  const [width, height] = (majorName === 'Y' ? [minorCount, majorCount] : [majorCount, minorCount]).map(
    Number,
  );
  if (width === 0 || height === 0) throw brokenFile(LABEL, `its size is ${width}x${height}`);
  // Y points up, so -Y runs down the picture.
  const axis = (sign: string, name: string): Axis =>
    name === 'X'
      ? { count: width, stride: sign === '+' ? 1 : -1 }
      : { count: height, stride: sign === '-' ? width : -width };
  const lines = text.slice(0, match.index).split('\n');
  return {
    width,
    height,
    major: axis(majorSign, majorName),
    minor: axis(minorSign, minorName),
    xyz: isXyz(lines),
    exposure: factorOf(lines, 'EXPOSURE'),
    correction: [0, 1, 2].map((channel) => factorOf(lines, 'COLORCORR', channel)),
    chromaticities: valuesOf(lines, 'PRIMARIES').at(-1)?.split(/\s+/, 8).map(Number),
    dataOffset: match.index + match[0].length,
  };
}
