// `orient` and `flipY`, which every operation applies first.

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

export function arranged(
  source: Source,
  { orient, flipY, container }: Pick<InputJob, 'orient' | 'flipY'> & { container?: string },
): Source {
  const arrangement = upright(orient === 'exif' ? source.orientation : 1);
  // PNG and EXR cannot say that their bottom row comes first.
  const bottomUp = flipY ?? (source.bottomUp && container !== 'png' && container !== 'exr');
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
    warnings: source.warnings.filter(({ code }) => orient === undefined || code !== 'orientation-ignored'),
  };
}
