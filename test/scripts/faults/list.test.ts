import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { suiteCases } from '../../../engine/verify/suite/cases.ts';
import { withFault } from '../../../scripts/faults/fault.ts';
import { FAULTS, someOf } from '../../../scripts/faults/list.ts';

const quick = suiteCases({ quick: true });

test.each(FAULTS)('the fault "$name" still matches its code, and some quick case', (fault) => {
  const text = readFileSync(fault.file, 'utf8');
  expect(withFault(text, fault)).not.toBe(text);
  const runs = ({ name }) => fault.suspects.split(',').every((word) => name.includes(word));
  expect(quick.some(runs as any)).toBe(true);
});

test('a fault whose text is gone is an error', () => {
  expect(() => withFault('', FAULTS[0])).toThrow(/not 0 times/);
});

test('every family of kernels has a fault in each of its languages', () => {
  const family = (path) =>
    /^engine\/kernels\/(encode\/(?:bc\w+|etc2|uastc)(?=\/)|\w+).*(\.wgsl|\.as\.ts)$/
      .exec(path)
      ?.slice(1)
      .join(' ');
  const files = readdirSync('engine/kernels', { recursive: true }).map(
    (name) => `engine/kernels/${String(name).replaceAll('\\', '/')}`,
  );
  const families = new Set(files.filter((path) => path.split('/').length > 3).map(family));
  const covered = new Set(FAULTS.map(({ file }) => family(file)));
  expect([...families].filter((name) => name && !covered.has(name))).toEqual([]);
});

test('a seed chooses the same faults again, and another seed others', () => {
  expect(someOf(FAULTS, 4, 'a')).toEqual(someOf(FAULTS, 4, 'a'));
  expect(someOf(FAULTS, 4, 'a')).not.toEqual(someOf(FAULTS, 4, 'b'));
});
