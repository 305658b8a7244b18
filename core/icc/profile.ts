import { curveAt, transferOf, type Curve } from '../color/curve.ts';
import { transposed } from '../color/matrix.ts';
import { balanced, isSound, primariesOf, SPACES, withCurve, type ColorSpace } from '../color/space.ts';
import { HEADER_BYTES, readCurve, readTags, readXyz, signatureAt, type Tags } from './tags.ts';

/** A `reason` completes "the profile cannot be used: …". */
export type Profile =
  | { kind: 'matrix'; space: ColorSpace }
  | { kind: 'lut' | 'unsupported' | 'broken'; reason: string };

/** Where a profile has both, its tables come before its matrix. */
const LUT_TAGS = ['A2B0', 'A2B1', 'A2B2', 'D2B0', 'D2B1', 'B2A0', 'B2A1'];

/** With a Lab connection space, a grey curve gives L*, not luminance. */
function fromLightness(curve: Curve): Curve {
  return Array.from({ length: 4096 }, (_, index) => {
    const lightness = 100 * curveAt(curve, index / 4095);
    return lightness > 8 ? ((lightness + 16) / 116) ** 3 : (lightness * 27) / 24389;
  });
}

function greySpace(tags: Tags, connection: string): ColorSpace {
  const curve = readCurve(tags, 'kTRC');
  return { ...withCurve(SPACES.srgb, connection === 'Lab ' ? fromLightness(curve) : curve), grey: true };
}

function rgbSpace(tags: Tags): ColorSpace {
  const toXyz = balanced(transposed(['rXYZ', 'gXYZ', 'bXYZ'].map((name) => readXyz(tags, name))));
  if (!isSound({ toXyz })) throw new RangeError('its primaries do not span a colour space');
  return { toXyz, curves: ['rTRC', 'gTRC', 'bTRC'].map((name) => readCurve(tags, name)) };
}

function parse(view: DataView): Profile {
  if (view.byteLength < HEADER_BYTES + 4 || signatureAt(view, 36) !== 'acsp')
    throw new RangeError('it does not start with an ICC header');
  const version = view.getUint8(8);
  if (version > 4) return { kind: 'unsupported', reason: `it is of version ${version}, not 2 or 4` };
  const tags = readTags(view);
  const table = LUT_TAGS.find((name) => tags.has(name));
  if (table)
    return { kind: 'lut', reason: `it is LUT-based (it has a ${table} tag), not a matrix and curves` };
  const model = signatureAt(view, 16).trim();
  if (model === 'RGB') return { kind: 'matrix', space: rgbSpace(tags) };
  if (model === 'GRAY') return { kind: 'matrix', space: greySpace(tags, signatureAt(view, 20)) };
  return { kind: 'unsupported', reason: `it describes ${model}, not RGB or grey` };
}

/** Reads an ICC profile of version 2 or 4. No bytes make it throw. */
export function parseProfile({ buffer, byteOffset, byteLength }: Uint8Array): Profile {
  try {
    return parse(new DataView(buffer, byteOffset, byteLength));
  } catch (error) {
    if (error instanceof RangeError) return { kind: 'broken', reason: error.message };
    throw error;
  }
}

/** Judged by curves and primaries, since a profile's name is unreliable. */
export function isSrgb(space: ColorSpace): boolean {
  return transferOf(space.curves) === 'srgb' && primariesOf(space) === 'bt709';
}
