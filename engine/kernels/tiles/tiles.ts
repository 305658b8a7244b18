import type { Step } from '../../../core/steps/step.ts';
import type { TilesStep } from '../../../core/steps/tiles.ts';
import { layOut, NO_TABLE, type Pass } from '../shared/pass.ts';
import { channelPrelude, tileWalkPrelude, tileWorkgroups, type TileWalk } from './tiles-prelude.ts';

const MAX_LEVEL = 6;

/** One pass for a step and those of `steps` that share its rule. A band is reduced as an image of its own. */
export function tilesPass({ rule, inputs: [source] }: TilesStep, steps: Step[]): Pass {
  const outputs = steps
    .filter((step): step is TilesStep => step.kind === 'tiles' && 'rule' in step && step.rule === rule)
    .toSorted((a, b) => a.level - b.level);
  const [head] = outputs;
  const walk: TileWalk = { levels: outputs.map(({ level }) => level), edges: rule.edges, side: 8 };
  const prelude = [
    tileWalkPrelude(walk),
    channelPrelude(rule.reductions),
    `const CHANNELS = ${rule.reductions.length}u;`,
  ].join('\n');

  return {
    kernel: { name: 'tiles', wgsl: ['tiles', 'tilesReductions', 'tilesBuffers'], prelude },
    inputs: [source],
    outputs,
    table: NO_TABLE,
    cost: 4 ** head.level,
    rowAlignment: 2 ** (Math.max(...walk.levels) - head.level),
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
      const params = new Uint32Array(4 + 4 * MAX_LEVEL);
      params.set([size.width, size.height]);
      for (const [index, { level, width }] of outputs.entries())
        params.set([width, regions[index].count, regions[index].offset], 4 * level);
      const sourceRows = [{ first: top, count: size.height }];
      return { sourceRows, regions, params, workgroups: tileWorkgroups(walk, size) };
    },
  };
}
