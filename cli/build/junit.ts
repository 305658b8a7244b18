// A build as JUnit XML: a case for each output, each job that found no input, and each budget.

import type { BuildReport } from '../../assets/build.ts';
import type { Outcome } from '../../assets/make/make-targets.ts';
import type { BudgetVerdict } from '../../assets/summary.ts';
import { junitOfCases, type CaseResult } from '../../engine/internal.ts';
import { overBudgetText, sizeText } from './text.ts';

function outputCase(outcome: Outcome): CaseResult {
  const name = outcome.output;
  if (outcome.status === 'failed') return { name, status: 'fail', message: outcome.error.detail, seconds: 0 };
  if (outcome.status === 'stale')
    return { name, status: 'fail', message: 'it is stale; run texkiln build', seconds: 0 };
  // A cached result has the timings of the run that made it.
  const timings = outcome.status === 'built' ? Object.values(outcome.timings ?? {}) : [];
  return { name, status: 'pass', seconds: Math.round(timings.reduce((sum, ms) => sum + ms, 0)) / 1000 };
}

function budgetCase(budget: BudgetVerdict): CaseResult {
  const name = `budget/${budget.scope}/${budget.measure}`;
  if (!budget.largest) return { name, status: 'pass', seconds: 0 };
  const largest = budget.largest.map(({ output, size }) => `${sizeText(size)} ${output}`);
  return { name, status: 'fail', message: [overBudgetText(budget), ...largest].join('\n'), seconds: 0 };
}

export function junitOfBuild({ manifest, results, errors, budgets, seconds }: BuildReport): string {
  const unmatched = errors.map(({ code, detail }, index): CaseResult => {
    return { name: `manifest/${code}/${index + 1}`, status: 'fail', message: detail, seconds: 0 };
  });
  const cases = [...results.map(outputCase), ...unmatched, ...budgets.map(budgetCase)];
  return junitOfCases(`texkiln build ${manifest}`, cases, seconds);
}
