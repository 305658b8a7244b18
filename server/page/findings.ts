// What a report or an error says, in the server's words.

import { TexkilnError, type Warning } from '../../core/errors.ts';
import type { Report, VerifyReport } from '../../core/report.ts';
import { verdictTable } from '../../core/verdict-text.ts';
import { byId, element, show, table } from './elements.ts';

const VERDICTS = {
  pass: 'pass',
  fail: 'fail',
  'not-independent': 'not independent, since the oracle made this result',
};

function showVerdict(report: VerifyReport): void {
  const { status, sampled } = report;
  const words = VERDICTS[status] + (sampled ? ', sampled' : '');
  const heading = element('h2', {}, 'Verify: ', element('span', { className: status }, words));
  const [headings, ...rows] = verdictTable(report);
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
  else show('verdict');
  showJson(report);
  // Without texels, the figures are the result.
  byId('report', HTMLDetailsElement).open = report.levels.length === 0;
}

export function showError(error: unknown): void {
  if (error instanceof TexkilnError) {
    show('error', error.message, element('code', {}, error.code));
    if (error.code === 'unauthorized') byId('api-key').focus();
    if (error.code === 'oracle-mismatch') {
      showVerdict(error.data.report as VerifyReport);
      showJson(error.data.report);
    }
  } else {
    show('error', String(error));
  }
  byId('error').scrollIntoView({ block: 'nearest' });
}
