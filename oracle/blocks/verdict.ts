// From what was found in each strip to the verdict on a level's blocks.

import { LISTED_MISMATCHES, type BlockFailure, type BlockVerdict } from '../../core/report.ts';
import type { Counts } from '../../core/steps/counts.ts';
import { addTallies } from '../expectation.ts';
import type { Findings } from './judge.ts';
import { miscounts } from './tally.ts';

export interface JudgedLayer {
  strips: Findings[];
  /** What the step counted while it made this layer. Someone else's blocks have no counts. */
  reported?: Counts;
}

export function blockVerdict(level: number, layers: JudgedLayer[]): BlockVerdict {
  const found = layers.flatMap(({ strips }) => strips);
  const miscounted = layers.flatMap(({ strips, reported }, layer) =>
    (reported ? miscounts(strips.map(({ tally }) => tally).reduce(addTallies), reported) : []).map(
      (message): BlockFailure => ({
        layer,
        check: 'counts',
        message,
      }),
    ),
  );
  return {
    level,
    blocks: found.reduce((sum, { blocks }) => sum + blocks, 0),
    failures: found.reduce((sum, { failures }) => sum + failures, miscounted.length),
    firstFailures: [...found.flatMap(({ firstFailures }) => firstFailures), ...miscounted].slice(
      0,
      LISTED_MISMATCHES,
    ),
  };
}
