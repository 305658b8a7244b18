import { test } from 'vitest';
import { expectRows, grid, halve, row, step, times } from './small-steps.ts';

/** Three layers of 3×3. A texel's digits are its layer, its row and its column. */
const STACK = grid('r8uint', ...times(9, (y) => times(3, (x) => 100 * Math.floor(y / 3) + 10 * (y % 3) + x)));
const box = (x, y, width, height, firstLayer, layers) => ({ x, y, width, height, firstLayer, layers });

test('crop takes the same rectangle of each layer, and mirrors each by itself', () => {
  const fields = { box: box(1, 1, 2, 2, 1, 2), layerHeight: 3, width: 2, height: 4 };
  expectRows(step('crop', STACK, fields), [111, 112], [121, 122], [211, 212], [221, 222]);
  expectRows(
    step('crop', STACK, { ...fields, mirrorY: true }),
    [121, 122],
    [111, 112],
    [221, 222],
    [211, 212],
  );
});

test('paste replaces its box and nothing around it', () => {
  const inputs = [STACK, grid('r8uint', [77], [88])];
  expectRows(
    step('paste', STACK, { inputs, box: box(1, 1, 1, 1, 1, 2), layerHeight: 3 }),
    [0, 1, 2],
    [10, 11, 12],
    [20, 21, 22],
    [100, 101, 102],
    [110, 77, 112],
    [120, 121, 122],
    [200, 201, 202],
    [210, 88, 212],
    [220, 221, 222],
  );
});

test("crop and paste read bytes as the step's format: 255 and 254 are −1 and −2", () => {
  const inputs = [row('r8uint', 1, 255), row('r8uint', 254)];
  const fields = { format: 'r8sint', layerHeight: 1 };
  expectRows(step('crop', inputs[0], { ...fields, box: box(1, 0, 1, 1, 0, 1), width: 1 }), [-1]);
  expectRows(step('paste', inputs[0], { ...fields, box: box(0, 0, 1, 1, 0, 1), inputs }), [-2, -1]);
});

test('a window has the weights of its place in the whole level, in each layer', () => {
  // The last texel of 5×4 halved weighs columns 2 to 4 by 1 2 2 over 5, and rows 2 and 3 by a half each.
  const whole = halve(grid('r32float', ...times(4, () => times(5, () => 0))));
  const layers = grid('r32float', [10, 20, 40], [0, 0, 0], [100, 0, 0], [0, 0, 5]);
  const boxes = { from: box(2, 2, 3, 2, 3, 2), to: box(1, 1, 1, 1, 3, 2) };
  expectRows(step('window', layers, { whole, ...boxes, width: 1, height: 2 }), [130 / 10], [110 / 10]);
});
