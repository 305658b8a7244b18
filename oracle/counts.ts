// What each step should have counted on its way.

import { FORMATS, isFloat } from '../core/formats.ts';
import type { Step } from '../core/steps/step.ts';
import type { Span } from './bands.ts';
import { countClamp } from './clamp.ts';
import { countColor } from './color.ts';
import { countConvert, countsNothing } from './convert.ts';
import { countCovered } from './coverage.ts';
import { countResize } from './envmap/resize.ts';
import { emptyTally, type Tally } from './expectation.ts';
import type { Rows } from './texels.ts';

/** The step whose texels `step` counts: its input, or itself. Nothing, if all its counts must be 0. */
export function countedBy(step: Step): Step | undefined {
  switch (step.kind) {
    case 'convert':
      return countsNothing(step) ? undefined : step.inputs[0];
    case 'color':
      return isFloat(FORMATS[step.inputs[0].format]) ? step.inputs[0] : undefined;
    case 'envmap':
      return step.mode === 'resize' ? step.inputs[0] : undefined;
    case 'clamp':
    case 'count':
      return step.inputs[0];
    case 'coverage':
      return step;
    default:
      return undefined;
  }
}

/** `rows` are exactly those rows of the image of `countedBy(step)`. */
export function countRows(step: Step, { top, bottom }: Span, rows: Rows): Tally {
  if (step.kind === 'convert') return countConvert(step, rows, top, bottom);
  if (step.kind === 'color') return countColor(step, rows, top, bottom);
  if (step.kind === 'clamp') return countClamp(step, rows, { top, bottom });
  if (step.kind !== 'count' && step.kind !== 'coverage') return countResize(rows);
  const tally = emptyTally();
  tally.counts.covered = countCovered({ ...rows, top: 0, height: bottom - top }, step.cutoff);
  return tally;
}
