import { expect, test } from 'vitest';
import { grid, rowsOf, step } from './small-steps.ts';

// Beyond each edge lies the map turned by half a turn, and so beyond each corner lies the map itself.
test.each([
  ['123 456 789', 0, false, '123 456 789'],
  ['123 456 789', 1, false, '93217 71239 44566 17893 39871'],
  ['789 456 123', 1, true, '93217 71239 44566 17893 39871'],
  ['12 34', 2, false, '124312 342134 431243 213421 124312 342134'],
])('the rows %s with a border of %d and flipY %s are %s', (map, border, flipY, bordered) => {
  const rows = map.split(' ').map((word) => word.split('').map((digit) => [Number(digit), 0, 0, 1]));
  const side = rows.length + 2 * border;
  const tile = rowsOf(
    step('atlas', grid('rgba32float', ...rows), { border, flipY, width: side, height: side }),
  );
  expect(tile.map((texels) => texels.map(([red]) => red).join('')).join(' ')).toBe(bordered);
});
