// A compressed candidate. It does not hold the texels that it was made from, so the oracle works those out.

import { refuse } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import { worstLevel } from '../../../core/min-psnr.ts';
import type { Verification, VerifyReport } from '../../../core/report.ts';
import type { EncodeStep } from '../../../core/steps/blocks.ts';
import { sourceStep } from '../../../core/steps/step.ts';
import { shapeOf, type Image } from '../../../core/texture.ts';
import { psnrs } from '../../../oracle/figures/counted.ts';
import { emptyFigureVerdict } from '../../../oracle/figures/expected.ts';
import type { Plan } from '../../planning/plan.ts';
import { decodeBlocks } from '../../run/inputs.ts';
import { judgeBlocks } from '../../run/verification/blocks.ts';
import type { Evidence } from '../../run/verification/figures.ts';
import type { OracleQueue } from '../../run/verification/oracle-queue.ts';
import { verifyReport } from '../../run/verification/report.ts';
import { isJudgedAsBlocks } from './open.ts';

/** The maker's texels may have been rounded the other way than the oracle's. */
const ROUNDING_CODES = 1;

interface Terms {
  /** What the candidate is compressed as. */
  name: string;
  tolerance?: number;
  minPsnr?: number;
}

/** `given[level][layer]` are the candidate's blocks, or their texels. */
export async function judgeGivenBlocks(
  plan: Plan,
  given: Image[][],
  { readings }: Evidence,
  { name, tolerance = 0, minPsnr }: Terms,
  queue: OracleQueue,
): Promise<VerifyReport & Pick<Verification, 'psnrByLevel'>> {
  const { format } = given[0][0];
  if (!isJudgedAsBlocks(format) && minPsnr === undefined)
    refuse(`a candidate in ${name} is judged only by its PSNR; give minPsnr, the least quality that passes`);
  const isEncoded = FORMATS[format].codec && !isJudgedAsBlocks(format);
  const held = isEncoded ? await decodeBlocks(given, queue.threads, queue.signal) : given;
  const runs = await Promise.all(
    plan.levels.map((step) =>
      Promise.all(Array.from({ length: plan.runs }, async (_, run) => (await readings(run, step))[0])),
    ),
  );
  const texels = (await plan.assemble?.(runs)) ?? runs;
  const steps = held.map(([blocks], level): EncodeStep => ({
    kind: 'encode',
    inputs: [sourceStep(texels[level][0])],
    effort: 'normal',
    alphaThreshold: plan.blocks?.[level].alphaThreshold,
    ...shapeOf(blocks),
  }));
  const layers = held.map((all, level) =>
    all.map((blocks, layer) => ({ input: texels[level][layer], blocks })),
  );
  const { verdicts, levels } = await judgeBlocks(steps, layers, queue, tolerance + ROUNDING_CODES);

  const psnrByLevel = psnrs(levels).byLevel.map((psnr) =>
    Number.isFinite(psnr) ? Math.round(100 * psnr) / 100 : null,
  );
  const figures = emptyFigureVerdict();
  if (minPsnr !== undefined) {
    const [level, psnr] = worstLevel(psnrByLevel, steps);
    figures.figures = 1;
    if (psnr < minPsnr) {
      figures.mismatches = 1;
      figures.firstMismatches.push({
        name: `psnrByLevel[${level}]`,
        expected: `at least ${minPsnr}`,
        actual: psnr,
      });
    }
  }
  const unjudged = { texels: 0, mismatches: 0, maxError: 0, tolerance, firstMismatches: [] };
  return {
    ...verifyReport([], { blocks: verdicts, figures }),
    levels: steps.map(({ width, height }, level) => ({ level, width, height, ...unjudged })),
    psnrByLevel,
  };
}
