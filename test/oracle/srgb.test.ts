import { expect, test } from 'vitest';
import { linearToSrgb } from '../../oracle/srgb.ts';

test('the tabled power is that of the definition, to the last places of a float64', () => {
  let worst = 0;
  for (let linear = 0.003131; linear < 4; linear *= 1.0001)
    worst = Math.max(worst, Math.abs(linearToSrgb(linear) / (1.055 * linear ** (1 / 2.4) - 0.055) - 1));
  expect(worst).toBeLessThan(2 ** -48);
});
