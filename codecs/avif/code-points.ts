// The H.273 code points of an AV1 image: in its `colr` property, or else in its sequence header.

import { hasSignature, viewOf } from '../file-bytes.ts';
import { bigEndian, fieldsOf } from './boxes.ts';
import type { Property } from './items.ts';

const SEQUENCE_HEADER = 1;
/** A delimiter and some metadata at most come before it. */
const MAX_LEADING_UNITS = 8;
const UNSPECIFIED = 2;
export const IDENTITY = 0;

export interface CodePoints {
  primaries: number;
  transfer: number;
  matrix: number;
  fullRange: boolean;
}

type Take = (bits: number) => number;

export function isCodePoints({ type, contents }: Pick<Property, 'type' | 'contents'>): boolean {
  return type === 'colr' && hasSignature(contents, 'nclx');
}

export function readCodePoints({ contents }: Pick<Property, 'contents'>): CodePoints {
  const [primaries, transfer, matrix] = [4, 6, 8].map((offset) => viewOf(contents).getUint16(offset));
  return { primaries, transfer, matrix, fullRange: viewOf(contents).getUint8(10) >= 0x80 };
}

export function writeCodePoints({ primaries, transfer, matrix, fullRange }: CodePoints): Property {
  const codes = [primaries, transfer, matrix].map((code) => bigEndian(code, 2));
  const contents = Buffer.concat([Buffer.from('nclx'), ...codes, Uint8Array.of(fullRange ? 0x80 : 0)]);
  return { type: 'colr', contents, essential: false };
}

/** Returns the bits of a buffer delay, where there is a decoder model. */
function skipTiming(take: Take): number {
  take(64);
  if (take(1)) {
    let zeros = 0;
    while (zeros < 32 && !take(1)) zeros++;
    take(zeros);
  }
  if (!take(1)) return 0;
  const delayBits = take(5) + 1;
  take(42);
  return delayBits;
}

function skipOperatingPoints(take: Take): void {
  const delayBits = take(1) ? skipTiming(take) : 0;
  const hasDisplayDelay = take(1);
  for (let points = take(5) + 1; points > 0; points--) {
    take(12);
    if (take(5) > 7) take(1);
    if (delayBits > 0 && take(1)) take(2 * delayBits + 1);
    if (hasDisplayDelay && take(1)) take(4);
  }
}

function skipInterTools(take: Take): void {
  take(4);
  const hasOrderHint = take(1);
  if (hasOrderHint) take(2);
  const hasScreenTools = take(1) || take(1);
  if (hasScreenTools && !take(1)) take(1);
  if (hasOrderHint) take(3);
}

/** Section 5.5 of the AV1 specification, as far as `color_range`. */
function readSequenceHeader(take: Take): CodePoints {
  const profile = take(3);
  const reduced = take(2) & 1;
  if (reduced) take(5);
  else skipOperatingPoints(take);
  take(take(4) + take(4) + 2);
  if (!reduced && take(1)) take(7);
  take(3);
  if (!reduced) skipInterTools(take);
  take(3);
  if (take(1) && profile === 2) take(1);
  const grey = profile !== 1 && take(1) === 1;
  const [primaries, transfer, matrix] = take(1)
    ? [take(8), take(8), take(8)]
    : [UNSPECIFIED, UNSPECIFIED, UNSPECIFIED];
  const srgb = !grey && primaries === 1 && transfer === 13 && matrix === IDENTITY;
  return { primaries, transfer, matrix, fullRange: srgb || take(1) === 1 };
}

/** From an item's data. Data without a sequence header is left for the decoder to refuse. */
export function streamCodePoints(data: Uint8Array): CodePoints | undefined {
  for (let at = 0, units = 0; at < data.length && units < MAX_LEADING_UNITS; units++) {
    const header = data[at];
    at += header & 4 ? 2 : 1;
    let size = 0;
    for (let shift = 0, more = (header & 2) !== 0; more; shift += 7) {
      size += (data[at] & 127) * 2 ** shift;
      more = data[at++] > 127 && shift < 49;
    }
    if (header >> 3 === SEQUENCE_HEADER) return readSequenceHeader(fieldsOf(data.subarray(at)));
    at += size;
  }
  return undefined;
}
