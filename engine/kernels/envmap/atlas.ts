import type { AtlasStep } from '../../../core/steps/atlas.ts';
import { imageBytes } from '../../../core/texture.ts';
import { pack } from '../shared/pack.ts';
import { stepPass, type Pass } from '../shared/pass.ts';
import { AtlasBorderParams } from '../structs.generated.ts';

export function atlasPass(step: AtlasStep): Pass {
  const [tile] = step.inputs;
  return stepPass(step, {
    kernel: { name: 'atlasBorder', wgsl: ['atlasBorder'] },
    cost: 0.25,
    twin: { rereads: 0, bandBytes: imageBytes(tile) },
    band: (rows, offset) => ({
      sourceRows: [{ first: 0, count: tile.height }],
      params: pack(AtlasBorderParams, {
        side: tile.width,
        border: step.border,
        flipY: step.flipY,
        first: rows.first * step.width,
        count: rows.count * step.width,
        offset,
      }),
    }),
  });
}
