// Many blocks are right for the same texels, so blocks are not compared. They are decoded, and held to their promises.

import { FORMATS } from '../../core/formats.ts';
import { LISTED_MISMATCHES, type BlockVerdict } from '../../core/report.ts';
import type { Image } from '../../core/texture.ts';
import { addTallies, emptyTally, type Tally } from '../expectation.ts';
import { blocksOf, encodesAlpha, type Encoding } from './block.ts';
import { brokenPromise } from './promises.ts';
import { tallyOf } from './tally.ts';

/** Some rows of one level of one layer. */
export interface Strip {
  step: Encoding;
  layer: number;
  /** The level's row at which the images start. */
  top: number;
  input: Image;
  /** Or their texels, where the oracle has no decoder. Those are only counted. */
  blocks: Image;
  /** Of someone else's blocks: how many codes the texels that they were made from may be off. */
  tolerance?: number;
}

export interface Findings extends Omit<BlockVerdict, 'level'> {
  tally: Tally;
}

export function judgeStrip({ step, layer, top, input, blocks, tolerance }: Strip): Findings {
  const format = FORMATS[input.format];
  const findings: Findings = { blocks: 0, failures: 0, firstFailures: [], tally: emptyTally() };
  for (const { x, y, texels } of blocksOf(input, blocks)) {
    const tally = tallyOf(step, format, texels);
    const [r, g, b, a] = tally.counts.squaredErrors!;
    const error = r + g + b + (encodesAlpha(step.format) ? a : 0);
    const broken =
      FORMATS[blocks.format].codec && brokenPromise({ step, input: format, texels, error, tolerance });
    if (broken && findings.failures++ < LISTED_MISMATCHES)
      findings.firstFailures.push({ layer, x, y: top + y, ...broken });
    findings.blocks++;
    findings.tally = addTallies(findings.tally, tally);
  }
  return findings;
}
