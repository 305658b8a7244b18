// A build's summary in GitHub's Markdown, for a pull request.

import type { BuildReport } from '../../assets/build.ts';
import { changesText, countsText, namedTotals, overBudgetText, sizeText } from './text.ts';

/** A comment on a pull request holds 65,536 characters. */
const MOST_ROWS = 30;

/** A file's name must not end a cell, start a tag or mention someone. */
function escaped(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ').replaceAll(/[\\`*_[\]<>|&~@#$]/g, '\\$&');
}

function table(headings: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const lines = [headings, headings.map(() => '---'), ...rows.slice(0, MOST_ROWS)].map(
    (cells) => `| ${cells.map(escaped).join(' | ')} |`,
  );
  return [lines.join('\n'), ...(rows.length > MOST_ROWS ? [`And ${rows.length - MOST_ROWS} more.`] : [])];
}

function section(title: string, blocks: string[]): string[] {
  return blocks.length > 0 ? [`### ${title}`, ...blocks] : [];
}

function sizes(report: BuildReport): string[] {
  const rows = namedTotals(report).map(([name, { outputs, bytes, gpuBytes, lowestPsnr }]) => [
    name,
    `${outputs}`,
    sizeText(bytes),
    sizeText(gpuBytes),
    lowestPsnr ? `${lowestPsnr.psnr} dB in ${lowestPsnr.output}` : '',
  ]);
  return table(['', 'outputs', 'size', 'on the GPU', 'lowest PSNR'], rows);
}

function failures({ errors, results }: BuildReport): string[] {
  const outputs = results.flatMap((result) => {
    if (result.status === 'failed') return [[result.output, result.error.detail]];
    return result.status === 'stale' ? [[result.output, 'stale']] : [];
  });
  return table(['output', 'fault'], [...errors.map(({ detail }) => ['', detail]), ...outputs]);
}

function budgets(report: BuildReport): string[] {
  const over = report.budgets.filter(({ ok }) => !ok);
  const rows = [...over, ...report.budgets.filter(({ ok }) => ok)].map(
    ({ scope, measure, total, limit, ok }) => [
      scope,
      measure,
      sizeText(total),
      sizeText(limit),
      ok ? 'within' : 'over',
    ],
  );
  const details = over.slice(0, MOST_ROWS).flatMap((budget) => [
    escaped(overBudgetText(budget)),
    ...table(
      ['output', budget.measure],
      budget.largest!.map(({ output, size }) => [output, sizeText(size)]),
    ),
  ]);
  return [...table(['budget of', 'measure', 'taken', 'limit', ''], rows), ...details];
}

function changes(report: BuildReport): string[] {
  const bytes = new Map(
    report.results.map((result) => [result.output, 'key' in result ? result.byteLength : undefined]),
  );
  const rows = (['changed', 'added', 'removed'] as const).flatMap((how) =>
    report.changes[how].map((output) => [output, how, bytes.get(output) ? sizeText(bytes.get(output)!) : '']),
  );
  return [changesText(report), ...table(['output', 'change', 'size'], rows)];
}

export function markdownOfBuild(report: BuildReport): string {
  const blocks = [
    `## texkiln build ${report.ok ? 'passed' : 'failed'}`,
    countsText(report),
    ...sizes(report),
    ...section('Failures', failures(report)),
    ...section('Budgets', budgets(report)),
    ...section('Since the lock', changes(report)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
