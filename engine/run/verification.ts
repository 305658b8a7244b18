import { TexkilnError } from '../../core/errors.ts';
import { LISTED_MISMATCHES, type LevelVerdict, type VerifyReport } from '../../core/report.ts';
import type { Evidence } from '../../oracle/judge.ts';
import type { Judgement } from '../../oracle/verdict.ts';
import { judgeOnThread } from '../backends/oracle-threads.ts';
import type { Plan } from '../planning/plan.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import type { Threads } from '../backends/tasks.ts';

function merge(a: LevelVerdict, b: LevelVerdict): LevelVerdict {
  return {
    ...(b.maxError > a.maxError ? b : a),
    texels: a.texels + b.texels,
    mismatches: a.mismatches + b.mismatches,
    firstMismatches: [...a.firstMismatches, ...b.firstMismatches].slice(0, LISTED_MISMATCHES),
  };
}

/** One report from each layer's verdicts. */
export function verifyReport(layers: LevelVerdict[][]): VerifyReport {
  const levels = layers[0].map((_, level) => layers.map((verdicts) => verdicts[level]).reduce(merge));
  return { status: levels.some(({ mismatches }) => mismatches > 0) ? 'fail' : 'pass', levels };
}

/** The verdict on each level of each run. */
export function judgeRuns(
  { levels }: Plan,
  runs: Omit<Evidence, 'levels' | 'layer'>[],
  threads: Threads,
  signal?: AbortSignal,
): Promise<Judgement[][]> {
  return mapConcurrently(runs, threads.size, (run, layer) =>
    judgeOnThread(threads, { ...run, levels, layer }, signal),
  );
}

/** Where a report that failed did so. It completes "they differ". */
export function describeMismatches({ levels }: VerifyReport): string {
  const { level, firstMismatches } = levels.find(({ mismatches }) => mismatches > 0)!;
  const [{ layer, x, y, expected, actual }] = firstMismatches;
  const count = levels.reduce((sum, { mismatches }) => sum + mismatches, 0);
  return (
    `at ${count} texel${count === 1 ? '' : 's'}, first at level ${level}, ` +
    `layer ${layer}, (${x}, ${y}): expected [${expected.join(', ')}], got [${actual.join(', ')}]`
  );
}

export function mismatchError(report: VerifyReport, backend: string): TexkilnError {
  return new TexkilnError(
    'oracle-mismatch',
    `the ${backend} backend and the oracle differ ${describeMismatches(report)}; ` +
      'use another backend, and report this with the output of "texkiln doctor"',
    { data: { report } },
  );
}
