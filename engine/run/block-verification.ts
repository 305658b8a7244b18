// The blocks of a result, judged in strips on the threads.

import { FORMATS } from '../../core/formats.ts';
import type { BlockVerdict } from '../../core/report.ts';
import type { EncodeStep } from '../../core/steps/blocks.ts';
import { emptyCounts } from '../../core/steps/counts.ts';
import type { Outcome } from '../../core/steps/step.ts';
import type { Strip } from '../../oracle/blocks/judge.ts';
import { judgeStripOnThread } from '../backends/oracle-threads.ts';
import type { Threads } from '../backends/tasks.ts';
import { stripsOf } from '../kernels/host/strips.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';

function stripsOfLayer(step: EncodeStep, { images }: Outcome, layer: number): Strip[] {
  // Without the graph behind it, which a thread would be sent too.
  const { inputs, ...alone } = step;
  const texels = stripsOf(images.get(inputs[0])!);
  return stripsOf(images.get(step)!).map((blocks, index) => ({
    step: alone,
    layer,
    top: index * texels[0].height,
    input: texels[index],
    blocks,
  }));
}

/** The verdict on each level, from the outcome of each layer. The oracle cannot decode ASTC or UASTC, so they get none. */
export async function judgeBlocks(
  levels: EncodeStep[] | undefined,
  layers: Outcome[],
  threads: Threads,
  signal?: AbortSignal,
): Promise<BlockVerdict[] | undefined> {
  if (!levels || !FORMATS[levels[0].format].codec?.startsWith('bc')) return undefined;
  const { blockVerdict } = await import('../../oracle/blocks/verdict.ts');
  // A volume's smaller levels have fewer slices.
  const layersOf = (step: EncodeStep): Outcome[] => layers.filter(({ images }) => images.has(step));
  const strips = levels.map((step) =>
    layersOf(step).map((outcome, layer) => stripsOfLayer(step, outcome, layer)),
  );
  const findings = new Map(
    await mapConcurrently(
      strips.flat(2),
      threads.size,
      async (strip) => [strip, await judgeStripOnThread(threads, strip, signal)] as const,
    ),
  );
  return levels.map((step, level) =>
    blockVerdict(
      level,
      layersOf(step).map(({ countsByStep }, layer) => ({
        strips: strips[level][layer].map((strip) => findings.get(strip)!),
        reported: countsByStep.get(step) ?? emptyCounts(),
      })),
    ),
  );
}
