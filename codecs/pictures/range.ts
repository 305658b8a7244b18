// Codes whose black and white are not the lowest and the highest.

import { FORMATS } from '../../core/formats.ts';
import type { Revision } from '../../core/revisions.ts';
import type { Image } from '../../core/texture.ts';
import type { ReadOptions } from '../codec.ts';
import { iccIgnored } from '../on-request.ts';
import { inSlices } from '../slices.ts';
import type { CodeRange, PictureTags } from './picture-type.ts';

/** Video's range of luma and of RGB, in ITU-T H.273. */
export function narrowRange(bits: number): CodeRange {
  return { black: 16 << (bits - 8), white: 235 << (bits - 8) };
}

/** Narrow-range RGB is stretched only for a job that converts colour. Any other keeps the stored values, with a warning. */
export function rangesOnRequest(
  ranges: CodeRange[],
  revision: Revision,
  { profile }: ReadOptions,
): PictureTags {
  if (profile) return { ranges, revisions: [revision] };
  const spans = new Set(ranges.map(({ black, white }) => `${black} to ${white}`));
  return { warnings: [iccIgnored(`has a narrow range, from black to white at ${[...spans].join(', ')}`)] };
}

/** Stretches, in place, samples that lie in the top `bits` of the format's, and clips them. */
export async function toFullRange(
  { format, data }: Image,
  bits: number,
  ranges: PictureTags['ranges'] = [],
): Promise<void> {
  const {
    channels,
    bits: [depth],
  } = FORMATS[format];
  const samples = depth === 8 ? data : new Uint16Array(data.buffer, data.byteOffset, data.length / 2);
  const highest = 2 ** depth - 1;
  for (let channel = 0; channel < channels; channel++) {
    if (bits === depth && !ranges[channel]) continue;
    const { black, white } = ranges[channel] ?? { black: 0, white: 2 ** bits - 1 };
    const stretched = new Uint16Array(2 ** bits).map((_, code) =>
      Math.min(Math.max(Math.round(((code - black) * highest) / (white - black)), 0), highest),
    );
    await inSlices(samples.length / channels, (start, end) => {
      for (let i = start * channels + channel; i < end * channels; i += channels)
        samples[i] = stretched[samples[i] >> (depth - bits)];
    });
  }
}
