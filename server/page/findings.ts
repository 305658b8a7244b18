// What a report or an error says, in the server's words.

import { type Report, TexkilnError, type Warning } from '../../client/index.ts';
import type { VerifyReport } from '../../core/report.ts';
import { byId, element, figure, show, table } from './elements.ts';

const VERDICTS = {
  pass: 'pass',
  fail: 'fail',
  'not-independent': 'not independent, since the oracle made this result',
};
const HEADINGS = ['level', 'texels', 'mismatches', 'max error', 'allowed'];
const BLOCK_HEADINGS = ['blocks', 'failures'];

function showVerdict({ status, levels, blocks }: VerifyReport): void {
  const heading = element('h2', {}, 'Verify: ', element('span', { className: status }, VERDICTS[status]));
  const rows = levels.map(({ level, texels, mismatches, maxError, tolerance }) => {
    const ofBlocks = blocks ? [blocks[level].blocks, blocks[level].failures] : [];
    return [level, texels, mismatches, maxError, tolerance, ...ofBlocks].map(figure);
  });
  const headings = [...HEADINGS, ...(blocks ? BLOCK_HEADINGS : [])];
  show('verdict', heading, ...(rows.length > 0 ? [table(headings, rows)] : []));
}

function showWarnings(warnings: Warning[]): void {
  show(
    'warnings',
    ...warnings.map(({ code, message }) => element('li', {}, message, element('code', {}, code))),
  );
}

function showJson(value: unknown): void {
  byId('report-text').textContent = JSON.stringify(value, undefined, 2);
  byId('report').hidden = false;
}

export function showReport(report: Report): void {
  showWarnings(report.warnings);
  if (report.verify) showVerdict(report.verify);
  showJson(report);
  // Without texels, the figures are the result.
  byId('report', HTMLDetailsElement).open = report.levels.length === 0;
}

export function showError(error: unknown): void {
  if (!(error instanceof TexkilnError)) return show('error', String(error));
  show('error', error.message, element('code', {}, error.code));
  if (error.code === 'unauthorized') byId('api-key').focus();
  if (error.code !== 'oracle-mismatch') return;
  showVerdict(error.data.report as VerifyReport);
  showJson(error.data.report);
}
