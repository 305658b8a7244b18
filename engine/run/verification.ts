import { TexkilnError } from '../../core/errors.ts';
import {
  describeBlockFailure,
  LISTED_MISMATCHES,
  type BlockVerdict,
  type LevelVerdict,
  type VerifyReport,
} from '../../core/report.ts';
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

/** The report, with the verdicts on its blocks if there are any. */
export function withBlocks<Of extends VerifyReport>(report: Of, blocks: BlockVerdict[] | undefined): Of {
  if (!blocks) return report;
  return { ...report, status: blocks.some(({ failures }) => failures > 0) ? 'fail' : report.status, blocks };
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

function describeBlockFailures(blocks: BlockVerdict[]): string {
  const { level, firstFailures } = blocks.find(({ failures }) => failures > 0)!;
  const count = blocks.reduce((sum, { failures }) => sum + failures, 0);
  const first = describeBlockFailure(level, firstFailures[0]);
  return `in ${count} check${count === 1 ? '' : 's'} of the blocks, first at ${first}`;
}

/** Where a report that failed did so. It completes "they differ". */
export function describeMismatches({ levels, blocks }: VerifyReport): string {
  const failed = levels.find(({ mismatches }) => mismatches > 0);
  if (!failed) return describeBlockFailures(blocks!);
  const { level, firstMismatches } = failed;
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
