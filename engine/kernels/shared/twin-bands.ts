// How `cpu` runs a pass: as its twin, in bands.

import { bandRows } from './bands.ts';
import type { Pass, Rows } from './pass.ts';

/** A band stays in a core's cache from when it is copied in until it is copied out. */
const BAND = { bytes: 1 << 20, work: 1 << 21 };

/** The bands of one pass that are on the threads at once take no more than this, unless one alone does. */
const BYTES_AT_ONCE = 512 << 20;

export function twinOf(pass: Pass): Pass {
  return { ...pass, bandingCost: undefined, ...pass.twin };
}

export function twinBands(twin: Pass, bytes = BAND.bytes): Rows[] {
  return bandRows(twin, { ...BAND, bytes });
}

export function bandsAtOnce({ bandBytes = 0 }: Pass): number {
  return Math.max(1, Math.floor(BYTES_AT_ONCE / bandBytes));
}

/** What the pass takes of the threads' memory, however many there are. Bands that fit a cache do not count. */
export function twinBytes(twin: Pass): number {
  return twin.bandBytes ? twin.bandBytes * Math.min(twinBands(twin).length, bandsAtOnce(twin)) : 0;
}
