import type { CaseResult, SuiteReport } from './run.ts';

type TestCase = Pick<CaseResult, 'name' | 'status' | 'message' | 'seconds'>;

const ELEMENTS = { fail: 'failure', error: 'error', skipped: 'skipped' };

/** XML cannot hold most control characters, even escaped. A driver's message may have some. */
function escaped(text: string): string {
  return text
    .replaceAll(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replaceAll(/[<>&"\t\n\r]/g, (character) => `&#${character.codePointAt(0)};`);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escaped(String(value))}"`)
    .join(' ');
}

function testCase({ name, status, message = '', seconds }: TestCase): string {
  const opening = `<testcase ${attributes({ classname: name.split('/', 2).join('.'), name, time: seconds })}`;
  return status === 'pass'
    ? `${opening}/>`
    : `${opening}><${ELEMENTS[status]} ${attributes({ message })}/></testcase>`;
}

export function junitOfCases(
  name: string,
  cases: TestCase[],
  seconds = cases.reduce((sum, result) => sum + Math.round(1000 * result.seconds), 0) / 1000,
): string {
  const count = (status: TestCase['status']): number =>
    cases.filter((result) => result.status === status).length;
  const totals = attributes({
    name,
    tests: cases.length,
    failures: count('fail'),
    errors: count('error'),
    skipped: count('skipped'),
    time: seconds,
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite ${totals}>`,
    ...cases.map((result) => `    ${testCase(result)}`),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

export function junitOf({ backend, adapter, seconds, cases }: SuiteReport): string {
  return junitOfCases(`texkiln on ${adapter?.description ?? backend}`, cases, seconds);
}
