import { expect, test } from 'vitest';
import { nearestHalf, VALUE_OF_HALF } from '../../../codecs/exr/halves.ts';

test('every finite half comes back, and every tie goes to even', () => {
  const wrong = Array.from({ length: 0x7bff }, (_, half) => half).filter((half) => {
    const tie = (VALUE_OF_HALF[half] + VALUE_OF_HALF[half + 1]) / 2;
    return nearestHalf(-VALUE_OF_HALF[half]) !== half + 0x8000 || nearestHalf(tie) !== half + (half & 1);
  });
  expect(wrong).toEqual([]);
  expect([1e-30, 65_519, 65_520, 1e30].map((value) => nearestHalf(value))).toEqual([
    0, 0x7bff, 0x7c00, 0x7c00,
  ]);
});
