import type { Step } from '../../../core/steps/step.ts';
import { CHANNEL_REDUCTIONS, type TilesStep } from '../../../core/steps/tiles.ts';
import { imageBytes } from '../../../core/texture.ts';
import { pack } from '../shared/pack.ts';
import { layOut, noTable, type Pass } from '../shared/pass.ts';
import { TilesParams } from '../structs.generated.ts';
import { channelPrelude, tilingPrelude, tileWorkgroups, type Tiling } from './tiles-prelude.ts';

/** One pass for a step and those of `steps` that share its rule. A band is reduced as an image of its own. */
export function tilesPass({ rule, inputs: [source] }: TilesStep, steps: Step[]): Pass {
  const outputs = steps
    .filter((step): step is TilesStep => step.kind === 'tiles' && 'rule' in step && step.rule === rule)
    .toSorted((a, b) => a.level - b.level);
  const [head] = outputs;
  const tiling: Tiling = { levels: outputs.map(({ level }) => level), edges: rule.edges };
  const deepest = Math.max(...tiling.levels);
  const prelude = [
    tilingPrelude(tiling),
    channelPrelude(rule.reductions),
    `const CHANNELS = ${rule.reductions.length}u;`,
  ].join('\n');

  return {
    kernel: { name: 'tiles', wgsl: ['tiles', 'tilesReductions', 'tilesBuffers'], prelude },
    inputs: [source],
    outputs,
    table: noTable,
    cost: 4 ** head.level,
    rowAlignment: 2 ** (deepest - head.level),
    // The results of a band take at most a third of what its source does.
    twin: {
      cost: 0.4 * 4 ** head.level,
      bandBytes: Math.ceil(
        (4 / 3) * imageBytes({ ...source, height: Math.min(source.height, 2 ** (deepest + 1)) }),
      ),
    },
    band({ first, count }) {
      const top = first << head.level;
      const bottom = first + count === head.height ? source.height : (first + count) << head.level;
      const regions = layOut(
        outputs,
        outputs.map(({ level, height }) => ({
          first: top >> level,
          count: (bottom === source.height ? height : bottom >> level) - (top >> level),
        })),
      );
      const size = { width: source.width, height: bottom - top };
      const levels = Array.from({ length: deepest }, () => ({ size: [0, 0], offset: 0 }));
      for (const [index, { level, width }] of outputs.entries())
        levels[level - 1] = { size: [width, regions[index].count], offset: regions[index].offset };
      const params = pack(TilesParams, {
        sourceSize: [size.width, size.height],
        levels,
        reductions: rule.reductions.map((name) => CHANNEL_REDUCTIONS.indexOf(name)),
        channels: rule.reductions.length,
        deepest,
        clamp: rule.edges === 'clamp',
      });
      const sourceRows = [{ first: top, count: size.height }];
      return { sourceRows, regions, params, workgroups: tileWorkgroups(tiling, size) };
    },
  };
}
