import type { LevelVerdict, VerifyReport } from '../../core/report.ts';
import { imageCount } from '../../core/texture.ts';
import type { Plan } from '../planning/plan.ts';

function bySlice(verdict: LevelVerdict, depth: number): LevelVerdict {
  const height = verdict.height / depth;
  const firstMismatches = verdict.firstMismatches.map((texel) => ({
    ...texel,
    layer: Math.floor(texel.y / height),
    y: texel.y % height,
  }));
  return { ...verdict, height, depth, firstMismatches };
}

/** The oracle judges a level of a volume as one tall image. A report gives its depth, and a bad texel's slice. */
export function inVolumeTerms<Of extends VerifyReport>({ header }: Plan, report: Of): Of {
  if (!header?.depth) return report;
  return {
    ...report,
    levels: report.levels.map((verdict, level) => bySlice(verdict, imageCount(header, level))),
  };
}
