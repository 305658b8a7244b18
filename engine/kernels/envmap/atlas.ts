import type { AtlasStep } from '../../../core/steps/atlas.ts';
import { layOut, NO_TABLE, type Pass } from '../shared/pass.ts';

export function atlasPasses(step: AtlasStep): Pass[] {
  const [tile] = step.inputs;
  const pass: Pass = {
    kernel: { name: 'atlasBorder', wgsl: ['atlasBorder'] },
    inputs: [tile],
    outputs: [step],
    table: NO_TABLE,
    cost: 1,
    rowAlignment: 1,
    band(rows) {
      const regions = layOut([step], [rows]);
      const texels = [rows.first * step.width, rows.count * step.width];
      const params = Uint32Array.of(
        tile.width,
        step.border,
        Number(step.flipY),
        ...texels,
        regions[0].offset,
      );
      return { sourceRows: [{ first: 0, count: tile.height }], regions, params };
    },
  };
  return [pass];
}
