import { expect, test } from 'vitest';
import { powerTable, raised } from '../../oracle/powers.ts';

test.each([1 / 2.4, 1 / 1.8, 1 / 8, 1, 2.5])(
  'a tabled power of %d is right to the last places of a float64',
  (exponent) => {
    const table = powerTable(exponent);
    let worst = 0;
    for (let base = 0.002; base < 2; base *= 1.0001)
      worst = Math.max(worst, Math.abs(raised(table, base) / base ** exponent - 1));
    expect(worst).toBeLessThan(2 ** -50);
  },
);
