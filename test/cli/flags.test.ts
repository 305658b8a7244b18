import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inFlagTerms } from '../../cli/flags.ts';
import { OPERATIONS } from '../../core/job.ts';
import { optionReference, REFERENCE_PATH } from '../../scripts/option-reference.ts';

test.each([
  ['levels cannot be "0"', '--levels cannot be "0"'],
  ['levels 9 is more than 4', '--levels 9 is more than 4'],
  ['set role=data, or verify=true.', 'set --role data, or --verify.'],
  ['give flipY=false', 'give --flip-y=false'],
  ['onlyLevel 9 is past the last of 4 levels', '--only-level 9 is past the last of 4 levels'],
  ['alpha is not stored in this format', 'alpha is not stored in this format'],
  ['art/oddSizes and oddSizes.png', 'art/oddSizes and oddSizes.png'],
  ['role cannot be "role=data"', '--role cannot be "role=data"'],
])('%s', (message, expected) => {
  expect(inFlagTerms(message, OPERATIONS.mips)).toBe(expected);
});

test('docs/options.md is current (npx tsx scripts/option-reference.ts)', () => {
  expect(readFileSync(REFERENCE_PATH, 'utf8').replaceAll('\r\n', '\n')).toBe(optionReference());
});
