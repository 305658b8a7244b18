// What a build shows: a bar on a terminal, and elsewhere a line for each output that needed something.

import type { BuildReport } from '../../assets/build.ts';
import type { Outcome, Progress } from '../../assets/make/make-targets.ts';
import { about, print, printError, printWarning } from '../messages.ts';
import { bar, canRedraw, CLEAR_LINE } from '../terminal.ts';
import { changesText, countsText, namedTotals, overBudgetText, sizeText, totalsText } from './text.ts';

const BAR_CELLS = 24;

export function progressBar(done: number, total: number, label: string, columns: number): string {
  const line = `${bar(done, total, BAR_CELLS)} ${done}/${total} ${label}`;
  // A line that wraps cannot be cleared, and a character outside ASCII may take two columns.
  return line.replaceAll(/[^ -~]/gu, '?').slice(0, columns - 1);
}

export class BuildProgress implements Progress {
  readonly #bar = canRedraw(process.stderr, process.env);
  /** Standard output is for the JSON report. */
  readonly #quiet: boolean;
  #total = 0;
  #done = 0;

  constructor(quiet: boolean) {
    this.#quiet = quiet;
  }

  start(total: number): void {
    this.#total = total;
    this.#draw('');
  }

  advance(outcome: Outcome): void {
    const { inputs, output, variant, status } = outcome;
    const name = inputs.length === 1 ? inputs[0] : output;
    const reword = (message: string): string => `${variant ? `${variant}: ` : ''}${about(name, message)}`;
    this.#done += 1;
    this.clear();
    if (outcome.status === 'failed') printError(reword(outcome.error.detail));
    else for (const warning of outcome.warnings) printWarning(warning, reword);
    const listed = status === 'stale' || (status !== 'unchanged' && !(this.#bar && process.stdout.isTTY));
    if (listed && !this.#quiet) print(`[${this.#done}/${this.#total}] ${status} ${output}`);
    this.#draw(output);
  }

  clear(): void {
    if (this.#bar) process.stderr.write(CLEAR_LINE);
  }

  finish(report: BuildReport): void {
    for (const warning of report.warnings) printWarning(warning, String);
    for (const { detail } of report.errors) printError(detail);
    for (const budget of report.budgets.filter(({ ok }) => !ok)) {
      printError(overBudgetText(budget));
      for (const { output, size } of budget.largest!) printError(`${sizeText(size).padStart(9)}  ${output}`);
    }
    if (this.#quiet) return;
    for (const [name, totals] of namedTotals(report)) print(`${name}: ${totalsText(totals)}`);
    print(`since the lock: ${changesText(report)}`);
    if (report.pruned) print(`pruned ${report.pruned.results} cached results, ${report.pruned.bytes} bytes`);
    print(countsText(report));
  }

  #draw(label: string): void {
    if (this.#bar)
      process.stderr.write(progressBar(this.#done, this.#total, label, process.stderr.columns || 80));
  }
}
