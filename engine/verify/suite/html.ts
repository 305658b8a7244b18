// Two runs of the suite side by side, as one page that needs no other file.

import { counted } from '../../../core/counted.ts';
import { compareWith } from './baseline.ts';
import type { CaseResult, SuiteReport } from './run.ts';

/** Of each section. The JSON reports hold the rest. */
const SHOWN_CASES = 300;

const STYLE = `
  body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; max-width: 70rem; padding: 0 1rem; color: #1c1c1c; }
  table { border-collapse: collapse; margin: 1rem 0; }
  th, td { border-bottom: 1px solid #ddd; padding: 0.35rem 0.8rem; text-align: left; vertical-align: top; }
  .cases { width: 100%; table-layout: fixed; overflow-wrap: anywhere; }
  .numbers td { text-align: right; font-variant-numeric: tabular-nums; }
  .fail, .error { color: #b3261e; font-weight: 600; }
  .pass { color: #1b6e35; font-weight: 600; }
  .verdict { font-size: 1.2rem; }
  figure { margin: 0.4rem 0; }
  figcaption { color: #555; font-size: 0.85rem; }
  img { width: 16rem; max-width: 100%; max-height: 16rem; object-fit: contain; object-position: left; image-rendering: pixelated; }`;

type Pair = [before: CaseResult | undefined, after: CaseResult];

function escaped(value: string | number): string {
  return String(value).replaceAll(/[<>&"']/g, (character) => `&#${character.codePointAt(0)};`);
}

function hasFailed(result: CaseResult | undefined): boolean {
  return result?.status === 'fail' || result?.status === 'error';
}

/** The headings are text, and the rows HTML. A row's first cell is its heading. */
function table(kind: string, headings: string[], rows: (string | number)[][]): string {
  const head = headings.map((heading) => `<th scope="col">${escaped(heading)}</th>`).join('');
  const body = rows.map(
    ([name, ...cells]) =>
      `<tr><th scope="row">${name}</th>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`,
  );
  return [`<table class="${kind}">`, `<tr>${head}</tr>`, ...body, '</table>'].join('\n');
}

function cell(result: CaseResult | undefined): string {
  if (!result) return 'not run';
  const { status, message, worst, difference } = result;
  const lines = [
    `<span class="${status}">${status}</span>`,
    message && escaped(message),
    worst && `worst error: ${escaped(worst)}`,
  ];
  if (!difference) return lines.filter(Boolean).join('<br>');
  const place = `level ${difference.level}, layer ${difference.layer}`;
  const image = `<img alt="Differences from the oracle in ${place}" src="data:image/png;base64,${escaped(difference.png)}">`;
  return `${lines.filter(Boolean).join('<br>')}<figure>${image}<figcaption>${place}</figcaption></figure>`;
}

function section(title: string, pairs: Pair[]): string[] {
  if (pairs.length === 0) return [];
  const drawn = (pair: Pair): number => Number(pair.some((result) => result?.difference));
  const shown = pairs.toSorted((a, b) => drawn(b) - drawn(a)).slice(0, SHOWN_CASES);
  const rows = shown.map(([before, after]) => [escaped(after.name), cell(before), cell(after)]);
  const rest = pairs.length - shown.length;
  return [
    `<h2>${title} (${pairs.length})</h2>`,
    table('cases', ['case', 'before', 'after'], rows),
    ...(rest > 0 ? [`<p>${rest} more are in the JSON reports.</p>`] : []),
  ];
}

function runsTable(runs: SuiteReport[]): string {
  const row = (name: string, value: (run: SuiteReport) => string | number): string[] => [
    name,
    ...runs.map((run) => escaped(value(run))),
  ];
  return table(
    'runs',
    ['', 'before', 'after'],
    [
      row('adapter', ({ adapter, backend }) => adapter?.description ?? backend),
      row('texkiln', ({ texkiln }) => texkiln),
      row('passed', ({ counts, cases }) => `${counts.pass} of ${cases.length}`),
      row('failed', ({ counts }) => counts.fail + counts.error),
      row('seconds', ({ seconds }) => seconds.toFixed(1)),
    ],
  );
}

function verdict(compared: number, broken: number, failing: number, changed: number): string {
  const cases = (count: number): string => counted(count, 'case');
  const say = (kind: string, text: string): string => `<p class="verdict ${kind}">${text}</p>`;
  if (broken > 0)
    return say('fail', `${cases(broken)} passed before and ${broken === 1 ? 'fails' : 'fail'} now.`);
  if (compared === 0) return say('fail', 'The two runs have no case in common, so they cannot be compared.');
  if (failing > 0)
    return say(
      'fail',
      `Nothing that passed before fails now, but the later run has ${cases(failing)} failing.`,
    );
  const bytes =
    changed > 0
      ? `${cases(changed)} gave other bytes, within the error bounds`
      : 'no case that passed before gave other bytes';
  return say('pass', `Every case passes, and ${bytes}.`);
}

export function htmlOf(before: SuiteReport, after: SuiteReport): string {
  const { compared, bytesChanged, onlyInBaseline, notInBaseline } = compareWith(before, after);
  const earlier = new Map(
    before.cases.filter(({ status }) => status !== 'skipped').map((result) => [result.name, result]),
  );
  const pairs = after.cases
    .filter(({ status }) => status !== 'skipped')
    .map((result): Pair => [earlier.get(result.name), result]);
  const otherBytes = new Set(bytesChanged);
  const broken = pairs.filter(([was, is]) => was?.status === 'pass' && hasFailed(is));
  const failing = pairs.filter(([was, is]) => was?.status !== 'pass' && hasFailed(is));
  const mended = pairs.filter(([was, is]) => hasFailed(was) && !hasFailed(is));
  const changed = pairs.filter(([, is]) => otherBytes.has(is.name) && !hasFailed(is));

  const familyOf = ([, { name }]: Pair): string => name.split('/')[0];
  const byFamily = [...new Set(pairs.map(familyOf))].map((family) => [
    escaped(family),
    ...[pairs, broken, failing, mended, changed].map(
      (some) => some.filter((pair) => familyOf(pair) === family).length,
    ),
  ]);
  return [
    '<!doctype html>',
    '<html lang="en">',
    '<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width">',
    '<title>texkiln: two runs of the verify suite</title>',
    `<style>${STYLE}\n</style>`,
    '<h1>Two runs of the verify suite</h1>',
    verdict(compared, broken.length, failing.length, changed.length),
    runsTable([before, after]),
    `<p>Both ran ${compared} cases. ${notInBaseline} are new, and ${onlyInBaseline} were not run again.</p>`,
    table(
      'numbers',
      ['family', 'cases', 'fail now', 'fail still, or are new', 'pass now', 'other bytes'],
      byFamily,
    ),
    '<p>Each picture compares a result with the oracle. Black texels are equal, blue ones differ but are accepted, and wrong ones run from red to yellow.</p>',
    ...section('Passed before, and fail now', broken),
    ...section('Fail still, or are new and fail', failing),
    ...section('Failed before, and pass now', mended),
    ...section('Pass in both, with other bytes', changed),
    '</html>\n',
  ].join('\n');
}
