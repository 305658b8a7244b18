// The tag table and the tag types of ICC.1 that a matrix/TRC profile uses. A fault is a RangeError.

import { curveAt, powerCurve, TRANSFERS, type Curve, type ParametricCurve } from '../color/curve.ts';
import type { Vector } from '../color/matrix.ts';

export const HEADER_BYTES = 128;
const MAX_TAGS = 1024;
const MAX_SAMPLES = 65536;
/** How far a measured curve may dip, or miss 1 at its end, and be put right. */
const SLACK = 1 / 256;

export type Tags = Map<string, DataView>;

export function signatureAt(view: DataView, offset: number): string {
  const codes = [0, 1, 2, 3].map((index) => view.getUint8(offset + index));
  return String.fromCodePoint(...codes).replaceAll(/[^ -~]/g, '?');
}

/** A tag that runs past the end is cut short, so that it fails only if it is read. */
export function readTags(profile: DataView): Tags {
  const count = profile.getUint32(HEADER_BYTES);
  if (count > MAX_TAGS || HEADER_BYTES + 4 + 12 * count > profile.byteLength)
    throw new RangeError(`it has no room for the ${count} tags that it claims`);
  const tags: Tags = new Map();
  for (let index = 0; index < count; index++) {
    const entry = HEADER_BYTES + 4 + 12 * index;
    const start = Math.min(profile.getUint32(entry + 4), profile.byteLength);
    const length = Math.min(profile.getUint32(entry + 8), profile.byteLength - start);
    const name = signatureAt(profile, entry);
    if (!tags.has(name)) tags.set(name, new DataView(profile.buffer, profile.byteOffset + start, length));
  }
  return tags;
}

function tagOf(tags: Tags, name: string, bytes: number): DataView {
  const tag = tags.get(name);
  if (!tag) throw new RangeError(`it has no ${name} tag`);
  if (tag.byteLength < bytes) throw new RangeError(`its ${name} tag is cut short`);
  return tag;
}

function fixedPoints(tags: Tags, name: string, start: number, length: number): number[] {
  const tag = tagOf(tags, name, start + 4 * length);
  return Array.from({ length }, (_, index) => tag.getInt32(start + 4 * index) / 0x1_0000);
}

export function readXyz(tags: Tags, name: string): Vector {
  if (signatureAt(tagOf(tags, name, 4), 0) !== 'XYZ ') throw new RangeError(`its ${name} tag is not XYZ`);
  return fixedPoints(tags, name, 8, 3);
}

/** `curveType`: the identity, a power or a table. */
function sampledCurve(tags: Tags, name: string): Curve {
  const count = tagOf(tags, name, 12).getUint32(8);
  if (count > MAX_SAMPLES) throw new RangeError(`its ${name} tag claims ${count} samples`);
  const tag = tagOf(tags, name, 12 + 2 * count);
  if (count < 2) return count === 0 ? TRANSFERS.linear : powerCurve(tag.getUint16(12) / 256);
  let highest = 0;
  return Array.from({ length: count }, (_, index) => {
    const sample = tag.getUint16(12 + 2 * index) / 0xffff;
    if (sample < highest - SLACK) throw new RangeError(`its ${name} curve falls`);
    return (highest = Math.max(highest, sample));
  });
}

/** `parametricCurveType`, functions 0 to 4. */
function parametricCurve(tags: Tags, name: string): ParametricCurve {
  const kind = tagOf(tags, name, 12).getUint16(8);
  const length = [1, 3, 4, 5, 7].at(kind);
  if (!length) throw new RangeError(`its ${name} curve has the unknown function ${kind}`);
  const [g, a = 1, b = 0, c = 0, d = 0, e = 0, f = 0] = fixedPoints(tags, name, 12, length);
  return kind < 3 ? { ...powerCurve(g), a, b, e: c } : { g, a, b, c, d: Math.max(d, 0), e, f };
}

/** Rounded parameters leave a curve's end a little under 1, which would dim white. */
function reachingWhite(curve: Curve): Curve {
  const gain = 1 / curveAt(curve, 1);
  if (gain === 1 || gain > 1 + SLACK) return curve;
  if (Array.isArray(curve)) return curve.map((sample) => Math.min(sample * gain, 1));
  const { g, a, b, c, d, e, f } = curve;
  const root = gain ** (1 / g);
  return { g, a: a * root, b: b * root, c: c * gain, d, e: e * gain, f: f * gain };
}

export function readCurve(tags: Tags, name: string): Curve {
  const type = signatureAt(tagOf(tags, name, 4), 0);
  if (type !== 'curv' && type !== 'para') throw new RangeError(`its ${name} tag is not a curve`);
  const curve = type === 'curv' ? sampledCurve(tags, name) : parametricCurve(tags, name);
  const rises = Array.isArray(curve) || (curve.g >= 0.1 && curve.g <= 10 && curve.a > 0 && curve.c >= 0);
  if (!rises || curveAt(curve, 1) <= curveAt(curve, 0))
    throw new RangeError(`its ${name} curve does not rise from black to white`);
  return reachingWhite(curve);
}
