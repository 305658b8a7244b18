// The floats at which a packer can go wrong: every number of a format, and both sides of every rounding boundary.

import { FORMATS, isFloat, isSigned, type Format, type FormatName } from '../../../core/formats.ts';
import { highest, lowest, one, power, stepAt } from '../../../oracle/rounding.ts';
import { srgbToLinear } from '../../../oracle/srgb.ts';

const WIDTH = 512;
const SPECIALS = [NaN, Infinity, -Infinity, -0, -1, 1e-40, 65520, 1e30, -1e30];
/** Each channel runs this far ahead of the one before: no two are alike, and they still share an exponent. */
const CHANNEL_LEAD = 5;

/** Each number of a channel with the distance to the next. 32 bits are too many, so those take the powers of two. */
function ladder(format: Format, channel: number): [number: number, step: number][] {
  if (format.bits[channel] === 32) {
    return Array.from({ length: 68 }, (_, index) => [(index % 2 === 0 ? 1 : -1) * power(index >> 1), 1]);
  }
  const rungs: [number, number][] = [];
  for (let value = isFloat(format) ? 0 : lowest(format, channel); value <= highest(format, channel);) {
    const step = stepAt(format, [value, value, value, value], channel);
    rungs.push([value, step]);
    if (isFloat(format) && isSigned(format)) rungs.push([-value, -step]);
    value += step;
  }
  return rungs;
}

function channelValues(format: Format, channel: number): number[] {
  const meaning = (number: number): number =>
    format.encoding === 'srgb' && channel < 3 ? srgbToLinear(number / 255) : number / one(format, channel);
  const values = [...SPECIALS];
  for (const [number, step] of ladder(format, channel)) {
    const boundary = Math.fround(meaning(number + step / 2));
    const last = stepAt(FORMATS.r32float, [boundary], 0);
    values.push(meaning(number), boundary - last, boundary, boundary + last);
  }
  return values;
}

/** An rgba32float image in which each channel of the format meets all of its boundaries. */
export function boundaryImage(name: FormatName): { width: number; height: number; bytes: Uint8Array } {
  const format = FORMATS[name];
  const lists = new Map<string, number[]>();
  const channels = format.bits.map((bits, c) => {
    const kind = `${bits} ${format.encoding === 'srgb' && c < 3}`;
    if (!lists.has(kind)) lists.set(kind, channelValues(format, c));
    return lists.get(kind)!;
  });
  const height = Math.ceil(Math.max(...channels.map(({ length }) => length)) / WIDTH);
  const floats = new Float32Array(4 * WIDTH * height);
  for (const [c, values] of channels.entries()) {
    for (let texel = 0; texel < WIDTH * height; texel++)
      floats[4 * texel + c] = values[(texel + c * CHANNEL_LEAD) % values.length];
  }
  return { width: WIDTH, height, bytes: new Uint8Array(floats.buffer) };
}
