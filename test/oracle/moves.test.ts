import { expect, test } from 'vitest';
import { expectRows, expectTexels, grid, row, rowsOf, step } from './small-steps.ts';

test.each([
  [{}, '123 456'],
  [{ mirrorX: true }, '321 654'],
  [{ mirrorY: true }, '456 123'],
  [{ mirrorX: true, mirrorY: true }, '654 321'],
  [{ transpose: true }, '14 25 36'],
  [{ transpose: true, mirrorX: true }, '36 25 14'],
  [{ transpose: true, mirrorY: true }, '41 52 63'],
  [{ transpose: true, mirrorX: true, mirrorY: true }, '63 52 41'],
])('arrange %j turns the rows 123 456 into %s', (arrangement, arranged) => {
  const size = arrangement.transpose && { width: 2, height: 3 };
  const rows = rowsOf(step('arrange', grid('r8uint', [1, 2, 3], [4, 5, 6]), { ...arrangement, ...size }));
  expect(rows.map((texels) => texels.join('')).join(' ')).toBe(arranged);
});

test('merge takes each channel from the same channel of the input that is named', () => {
  const inputs = [10, 20, 30].map((tens) => row('rgba8unorm', [tens, tens + 1, tens + 2, tens + 3]));
  expectTexels(step('merge', inputs[0], { inputs, from: [2, 0, 1, 0] }), [30, 11, 22, 13]);
});

// A word is a row. Capitals show, a dot is hidden grey, and a small letter is that colour with an alpha of 0.
const COLOURS = { R: [255, 0, 0, 255], B: [0, 0, 255, 1], r: [255, 0, 0, 0], b: [0, 0, 255, 0] };
const picture = (words) =>
  words.split(' ').map((word) => word.split('').map((letter) => COLOURS[letter] ?? [9, 9, 9, 0]));

test.each([
  ['prefers left to right', 'R...B', ['clamp', 'clamp'], 'RrrbB'],
  ['prefers up to down', 'R . B', ['clamp', 'clamp'], 'R r B'],
  ['prefers sideways to up or down', '.R B.', ['clamp', 'clamp'], 'rR Bb'],
  ['measures in city blocks', '...B .... ..R.', ['clamp', 'clamp'], 'bbbB rrrb rrRr'],
  ['stops at a clamped edge', '..R.B', ['clamp', 'repeat'], 'rrRrB'],
  ['stops at a mirrored edge', '..R.B', ['mirror', 'repeat'], 'rrRrB'],
  ['crosses a seam in x', '..R.B', ['repeat', 'clamp'], 'brRrB'],
  ['crosses a seam in y', '. . R . B', ['clamp', 'repeat'], 'b r R r B'],
  ['changes nothing where nothing shows', 'r.b', ['repeat', 'repeat'], 'r.b'],
])('bleed %s', (_, before, wrap, after) => {
  expectRows(step('bleed', grid('rgba8unorm', ...picture(before)), { wrap }), ...picture(after));
});

test.each([
  [1, '..... ..R.. .....', '..r.. .rRr. ..r..'],
  [2, '..... ..R.. .....', '.rrr. rrRrr .rrr.'],
  [1, 'R....', 'Rr..r'],
])('bleed with a radius of %i turns %s into %s', (radius, before, after) => {
  const wrap = ['repeat', 'clamp'];
  expectRows(step('bleed', grid('rgba8unorm', ...picture(before)), { wrap, radius }), ...picture(after));
});
