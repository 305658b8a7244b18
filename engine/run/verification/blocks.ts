// The blocks of a result, judged in strips on the threads.

import { FORMATS } from '../../../core/formats.ts';
import type { BlockVerdict } from '../../../core/report.ts';
import type { BlockStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import type { Image } from '../../../core/texture.ts';
import type { Findings } from '../../../oracle/blocks/judge.ts';
import { blockVerdict } from '../../../oracle/blocks/verdict.ts';
import { addTallies } from '../../../oracle/expectation.ts';
import type { Encoded } from '../../../oracle/figures/counted.ts';
import { stripsOf } from '../../kernels/host/strips.ts';
import { mapConcurrently } from '../../runtime/concurrency.ts';
import type { OracleQueue } from './oracle-queue.ts';

/** In the unit of `BAND_COST`. */
const TEXEL_COST = 8;

/** One layer or slice of a level. */
export interface EncodedLayer {
  input: Image;
  /** Or what they decode to. */
  blocks: Image;
  /** What our encoder counted while it made the blocks. */
  reported?: Counts;
}

export interface BlockFindings {
  /** Of each level. Only blocks that the oracle decodes get one. */
  verdicts?: BlockVerdict[];
  levels: Encoded[];
}

/** `layers[level][layer]`. `tolerance` is for someone else's blocks: the codes that their texels may be off. */
export async function judgeBlocks(
  steps: BlockStep[],
  layers: EncodedLayer[][],
  queue: OracleQueue,
  tolerance?: number,
): Promise<BlockFindings> {
  const { blockHeight } = FORMATS[steps[0].format];
  const judgeLayer = (
    encoding: BlockStep,
    { input, blocks }: EncodedLayer,
    layer: number,
  ): Promise<Findings[]> => {
    // Without the graph behind it, which a thread would be sent too.
    const step = { ...encoding, inputs: undefined };
    const texels = stripsOf(input, blockHeight);
    const judgeStrip = (strip: Image, index: number): Promise<Findings> =>
      queue.call(TEXEL_COST * strip.width * strip.height, 'judgeStrip', {
        step,
        layer,
        top: index * texels[0].height,
        input: texels[index],
        blocks: strip,
        tolerance,
      });
    return Promise.all(stripsOf(blocks, blockHeight).map(judgeStrip));
  };
  const found = await mapConcurrently(steps, Infinity, (step, level) =>
    mapConcurrently(layers[level], queue.threads.size, (layer, index) => judgeLayer(step, layer, index)),
  );

  const levels = steps.map((step, level) => ({
    step,
    texels: step.width * step.height * layers[level].length,
    ...found[level]
      .flat()
      .map(({ tally }) => tally)
      .reduce(addTallies),
  }));
  if (!FORMATS[layers[0][0].blocks.format].codec) return { levels };
  const verdicts = found.map((all, level) =>
    blockVerdict(
      level,
      all.map((strips, layer) => ({ strips, reported: layers[level][layer].reported })),
    ),
  );
  return { verdicts, levels };
}
