import fc from 'fast-check';
import { expect, test } from 'vitest';
import { curveAt, transferOf } from '../../../core/color/curve.ts';
import { fusedMatrix, primariesOf, SPACES } from '../../../core/color/space.ts';
import { isSrgb, parseProfile } from '../../../core/icc/profile.ts';
import { writeProfile } from '../../../core/icc/writer.ts';
import {
  COLORANTS,
  curvTag,
  iccProfile,
  lutProfile,
  matrixProfile,
  paraTag,
  SRGB_CURVE,
} from '../../../fixtures/icc.ts';

const spaceIn = (bytes) => (parseProfile(bytes) as any).space;
const withCurve = (curve) => matrixProfile(COLORANTS.srgb, [curve]);

test.each([
  ['the identity', curvTag([]), 0.25, 0.5],
  ['a power', curvTag([512]), 0.0625, 0.25],
  ['samples', curvTag([0, 13107, 65535]), 0.1, 0.2],
  ['function 0', paraTag(0, [3]), 1 / 64, 0.125],
  ['function 1', paraTag(1, [2, 1.5, -0.5]), 0, 0.0625],
  ['function 2', paraTag(2, [1, 1.25, -0.5, 0.25]), 0.25, 0.375],
  ['function 3', paraTag(3, [2, 1, 0, 0.375, 0.375]), 0.09375, 0.25],
  ['function 4', paraTag(4, [1, 0.75, 0, 0.5, 0.375, 0.25, 0.125]), 0.25, 0.625],
])('reads a curve of %s', (_, tag, atQuarter, atHalf) => {
  const [curve] = spaceIn(withCurve(tag)).curves;
  expect([0.25, 0.5, 1].map((x) => curveAt(curve, x))).toEqual(
    [atQuarter, atHalf, 1].map((light) => expect.closeTo(light, 12)),
  );
});

test('knows a space by its numbers', () => {
  expect(isSrgb(spaceIn(withCurve(SRGB_CURVE)))).toBe(true);
  expect(isSrgb(spaceIn(withCurve(curvTag([563]))))).toBe(false);
  const p3 = spaceIn(matrixProfile(COLORANTS.p3, [SRGB_CURVE], 4));
  expect([primariesOf(p3), transferOf(p3.curves)]).toEqual(['display-p3', 'srgb']);
});

test('white stays white, though colorants and curves were rounded', () => {
  const space = spaceIn(withCurve(curvTag([0, 20000, 65500])));
  expect(curveAt(space.curves[0], 1)).toBeCloseTo(1, 14);
  for (const [r, g, b] of fusedMatrix(space, SPACES.prophoto)) expect(r + g + b).toBeCloseTo(1, 14);
});

test('a grey curve gives lightness where the connection space is Lab', () => {
  const [curve] = spaceIn(iccProfile('GRAY', { kTRC: curvTag([]) }, 2, 'Lab ')).curves;
  expect(curveAt(curve, 0.5)).toBeCloseTo(0.18419, 5);
});

test.each([
  ['lut', /LUT-based.*A2B0/, lutProfile(COLORANTS.srgb)],
  ['unsupported', /CMYK/, iccProfile('CMYK', {})],
  ['unsupported', /version 5/, iccProfile('RGB ', {}, 5)],
  ['broken', /ICC header/, Buffer.from('srgb')],
  ['broken', /no rXYZ/, iccProfile('RGB ', {})],
  ['broken', /bTRC tag is cut short/, withCurve(SRGB_CURVE).subarray(0, -4)],
  ['broken', /falls/, withCurve(curvTag([65535, 0]))],
  ['broken', /does not rise/, withCurve(curvTag([0]))],
  ['broken', /do not span/, matrixProfile([1, 1, 1, 1, 1, 1, 0, 0, 1], [SRGB_CURVE])],
])('declines a %s profile: %s', (kind, reason, bytes) => {
  expect(parseProfile(bytes)).toEqual({ kind, reason: expect.stringMatching(reason) });
});

test.each(Object.entries(SPACES))('a written profile of %s reads back', (_, space) => {
  const read = spaceIn(writeProfile(space, false));
  expect(read.toXyz.flat()).toEqual(space.toXyz.flat().map((entry) => expect.closeTo(entry, 4)));
  for (const x of [0.01, 0.5]) expect(curveAt(read.curves[2], x)).toBeCloseTo(curveAt(space.curves[2], x), 4);
});

test('a mutated profile gives a reason, or a finite matrix and rising curves', () => {
  const file = matrixProfile(COLORANTS.p3, [
    SRGB_CURVE,
    curvTag([0, 9000, 30000, 65535]),
    paraTag(4, [2, 1, 0, 0.1, 0.1, 0, 0]),
  ]);
  const edit = fc.tuple(fc.nat(file.length - 1), fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 128, 255)));
  const mutation = fc.tuple(fc.array(edit, { minLength: 1, maxLength: 6 }), fc.nat(8 * file.length));
  const kinds = new Set();
  for (const [edits, length] of fc.sample(fc.noBias(mutation), { seed: 1, numRuns: 4000 })) {
    const bytes = Uint8Array.from(file.subarray(0, length));
    for (const [at, byte] of edits) bytes[at] = byte;
    const profile = parseProfile(bytes);
    kinds.add(profile.kind);
    const sound =
      profile.kind === 'matrix'
        ? fusedMatrix(SPACES.prophoto, profile.space)
            .flat()
            .every((entry) => Math.abs(entry) < 2 ** 14) &&
          profile.space.curves.every((curve) =>
            Array.from({ length: 33 }, (_, i) => curveAt(curve, i / 32)).every(
              (light, i, all) => light >= (all[i - 1] ?? 0) && light <= 1,
            ),
          )
        : /^its? /.test(profile.reason);
    if (!sound) expect.fail(JSON.stringify({ edits, length, profile }));
  }
  expect(kinds).toEqual(new Set(['matrix', 'broken', 'unsupported']));
});
