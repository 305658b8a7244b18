import type { LevelVerdict, VerifyReport } from '../../../core/report.ts';
import { imageCount } from '../../../core/texture.ts';
import type { Plan } from '../../planning/plan.ts';

function bySlice(verdict: LevelVerdict, depth: number): LevelVerdict {
  const height = verdict.height / depth;
  // A step on the way may have other slices, so its texels stay in terms of its tall image.
  if (verdict.step) return { ...verdict, height, depth };
  const inSlice = <Texel extends { y: number }>(texel: Texel): Texel => ({
    ...texel,
    layer: Math.floor(texel.y / height),
    y: texel.y % height,
  });
  const { worst, firstMismatches } = verdict;
  return {
    ...verdict,
    height,
    depth,
    ...(worst && { worst: inSlice(worst) }),
    firstMismatches: firstMismatches.map(inSlice),
  };
}

/** The oracle judges a level of a volume as one tall image. A report gives its depth, and a bad texel's slice. */
export function inVolumeTerms<Of extends VerifyReport>({ header, probeGrid }: Plan, report: Of): Of {
  // A probe is judged alone, so there a layer is a probe.
  if (!header?.depth || probeGrid) return report;
  return {
    ...report,
    levels: report.levels.map((verdict, level) => bySlice(verdict, imageCount(header, level))),
  };
}
