// `orient` and `flipY`, which every operation applies first.

import { containerOf } from '../../core/containers.ts';
import { traitsOf, type Job } from '../../core/job.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import type { Arrangement } from '../../core/steps/host.ts';
import type { Source } from './plan.ts';

/** What shows each EXIF orientation upright. */
function upright(orientation: number): Arrangement {
  return {
    transpose: orientation >= 5,
    mirrorX: [2, 3, 7, 8].includes(orientation),
    mirrorY: [3, 4, 6, 7].includes(orientation),
  };
}

/** Cubes and some containers cannot say that their bottom row comes first. */
export function storesBottomUp({ bottomUp, cube }: Source, job: Job): boolean {
  const canSay = traitsOf(job).givesJson === true || containerOf(job).bottomUp === true;
  return job.flipY ?? (bottomUp && !cube && canSay);
}

export function arranged(
  source: Source,
  { orient, flipY: bottomUp }: Pick<InputJob, 'orient'> & { flipY: boolean },
): Source {
  const arrangement = upright(orient === 'exif' ? source.orientation : 1);
  // A KTX2 file whose rows run from right to left has no EXIF orientation, and keeps its warning.
  const heeded = orient === 'stored' || (orient === 'exif' && source.orientation !== 1);
  if (bottomUp !== source.bottomUp) {
    const axis = arrangement.transpose ? 'mirrorX' : 'mirrorY';
    arrangement[axis] = !arrangement[axis];
  }
  return {
    ...source,
    ...(arrangement.transpose && { width: source.height, height: source.width }),
    ...(Object.values(arrangement).includes(true) && { arrangement }),
    // KTX2 defines a cube's faces as top row first, so flipping them corrects them.
    bottomUp: bottomUp && !source.cube,
    warnings: source.warnings.filter(({ code }) => !heeded || code !== 'orientation-ignored'),
  };
}
