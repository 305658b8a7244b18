import { expect, test } from 'vitest';
import { splitSum } from '../../oracle/brdf.ts';

test.each([0.2, 0.5, 0.9, 1])('a mirror seen at n·v = %d has the two terms of Schlick', (cosine) => {
  const [scale, bias] = splitSum(cosine, 1 / 1024);
  expect(bias).toBeCloseTo((1 - cosine) ** 5, 6);
  expect(scale).toBeCloseTo(1 - (1 - cosine) ** 5, 6);
});

// D is then 1/π and the visibility 1 / (2 (n·l + n·v)), so what is left is the integral of n·l / (n·l + n·v).
test.each([0.001, 0.1, 0.5, 1])('at roughness 1 and n·v = %d, the albedo is 1 − μ ln(1 + 1/μ)', (cosine) => {
  const [scale, bias] = splitSum(cosine, 1);
  expect(scale + bias).toBeCloseTo(1 - cosine * Math.log(1 + 1 / cosine), 5);
});
