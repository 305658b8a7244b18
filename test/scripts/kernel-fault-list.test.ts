import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FAULTS, withFault } from '../../scripts/kernel-fault-list.ts';

test.each(FAULTS)('the fault "$name" still matches its kernel', (fault) => {
  const text = readFileSync(fault.file, 'utf8');
  expect(withFault(text, fault)).not.toBe(text);
});

test('a fault whose text is gone is an error', () => {
  expect(() => withFault('', FAULTS[0])).toThrow(/not 0 times/);
});
