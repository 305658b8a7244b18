import { expect, test } from 'vitest';
import { evaluate, imageOf } from '../../oracle/evaluate.ts';
import { convert, expectTexels, halve, image, row, sourcesOf } from './small-steps.ts';

test('a level is made from the one before it as stored: 0 1 1 1 gives 0 1, then 0, though its mean is ¾', () => {
  expectTexels(halve(halve(row('r8unorm', 0, 1, 1, 1))), 0);
});

test('evaluate returns the images that were asked for, and the counts of the steps on the way', () => {
  const packed = convert(row('r32float', 2, 0), 'r8unorm');
  const level = halve(packed);
  const sources = sourcesOf(level);
  expect(evaluate([level], sources)).toEqual({
    images: new Map([[level, image('r8unorm', [128])]]),
    countsByStep: new Map([[packed, { nan: 0, infinite: 0, clamped: 1, maxRelativeError: 0 }]]),
  });
  expect(sources.size).toBe(1);
});

test('imageOf starts from the images that it is given, and adds its own', () => {
  const first = halve(row('r8unorm', 0, 0, 0, 0));
  const second = halve(first);
  const images = new Map([[first, image('r8unorm', [10, 20])]]);
  expect(imageOf(second, images)).toEqual(image('r8unorm', [15]));
  expect([...images.keys()]).toEqual([first, second]);
});
