import type { CaseResult, SuiteReport } from './run.ts';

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

function testCase({ name, status, message = '', seconds }: CaseResult): string {
  const opening = `<testcase ${attributes({ classname: name.split('/', 2).join('.'), name, time: seconds })}`;
  return status === 'pass'
    ? `${opening}/>`
    : `${opening}><${ELEMENTS[status]} ${attributes({ message })}/></testcase>`;
}

export function junitOf({ backend, adapter, seconds, counts, cases }: SuiteReport): string {
  const totals = attributes({
    name: `texkiln on ${adapter?.description ?? backend}`,
    tests: cases.length,
    failures: counts.fail,
    errors: counts.error,
    skipped: counts.skipped,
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
