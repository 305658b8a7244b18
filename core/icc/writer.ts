import type { Curve } from '../color/curve.ts';
import { transposed, type Vector } from '../color/matrix.ts';
import { adaptationToD50, chromaticitiesOf, D50, xyzOf, type ColorSpace } from '../color/space.ts';
import { HEADER_BYTES } from './tags.ts';

type Bytes = number[];

function text(ascii: string): Bytes {
  return [...new TextEncoder().encode(ascii)];
}

function shorts(...values: number[]): Bytes {
  return values.flatMap((value) => [(value >> 8) & 0xff, value & 0xff]);
}

function words(...values: number[]): Bytes {
  return values.flatMap((value) => shorts(value >> 16, value));
}

function fixedPoints(values: number[]): Bytes {
  return words(...values.map((value) => Math.round(value * 0x1_0000)));
}

function tag(type: string, contents: Bytes): Bytes {
  return [...text(type), ...words(0), ...contents];
}

function textTag(ascii: string): Bytes {
  const record = [...text('enUS'), ...words(2 * ascii.length, 28)];
  return tag('mluc', [...words(1, 12), ...record, ...shorts(...text(ascii))]);
}

function xyzTag(xyz: Vector): Bytes {
  return tag('XYZ ', fixedPoints(xyz));
}

function curveTag(curve: Curve): Bytes {
  if (Array.isArray(curve))
    return tag('curv', [...words(curve.length), ...curve.flatMap((y) => shorts(Math.round(y * 0xffff)))]);
  const { g, a, b, c, d, e, f } = curve;
  // The simplest function that holds the curve is the one that most readers know.
  if (e !== 0 || f !== 0) return tag('para', [...shorts(4, 0), ...fixedPoints([g, a, b, c, d, e, f])]);
  const isPower = a === 1 && b === 0 && d === 0;
  return tag('para', [...shorts(isPower ? 0 : 3, 0), ...fixedPoints(isPower ? [g] : [g, a, b, c, d])]);
}

function header(size: number, model: string): Bytes {
  // The date is fixed, since an output holds no time.
  const start = [...words(size, 0, 0x0430_0000), ...text(`mntr${model}XYZ `), ...shorts(2000, 1, 1, 0, 0, 0)];
  return [...start, ...text('acsp'), ...new Uint8Array(28), ...fixedPoints(D50), ...new Uint8Array(48)];
}

/** A display profile of version 4.3 around these tags. `model` is its colour space signature. */
function assembleProfile(model: string, tags: Record<string, Bytes>): Uint8Array {
  const entries = Object.entries(tags);
  const table = words(entries.length);
  const start = HEADER_BYTES + 4 + 12 * entries.length;
  let data: Bytes = [];
  for (const [name, bytes] of entries) {
    table.push(...text(name), ...words(start + data.length, bytes.length));
    data = [...data, ...bytes, ...new Uint8Array(-bytes.length & 3)];
  }
  return Uint8Array.from([...header(start + data.length, model), ...table, ...data]);
}

/** A matrix/TRC profile of the space. A grey one holds the first curve alone. */
export function writeProfile(space: ColorSpace, grey: boolean): Uint8Array {
  const [x, y] = chromaticitiesOf(space).slice(6);
  const shared = {
    desc: textTag(grey ? 'texkiln grey' : 'texkiln RGB'),
    cprt: textTag('No copyright'),
    wtpt: xyzTag(D50),
    chad: tag('sf32', fixedPoints(adaptationToD50(xyzOf(x, y)).flat())),
  };
  const [rTRC, gTRC, bTRC] = space.curves.map(curveTag);
  if (grey) return assembleProfile('GRAY', { ...shared, kTRC: rTRC });
  const [rXYZ, gXYZ, bXYZ] = transposed(space.toXyz).map(xyzTag);
  return assembleProfile('RGB ', { ...shared, rXYZ, gXYZ, bXYZ, rTRC, gTRC, bTRC });
}
