// `onlyLayer`: one layer, face or slice of a result. Only the run that makes it is done.

import { refuse } from '../../core/errors.ts';
import { cropLayers } from '../../core/steps/update.ts';
import { imageCount } from '../../core/texture.ts';
import type { Operands, Plan, Source } from './plan.ts';

export function checkOnlyLayer(onlyLayer: number, count: number, noun: 'layer' | 'slice'): void {
  if (onlyLayer < count) return;
  const remedy = count > 1 ? `use 0 to ${count - 1}` : `there is only ${noun} 0`;
  refuse(`onlyLayer ${onlyLayer} is past the last ${noun}; ${remedy}`);
}

/** The layers that one of the runs reads. A source of one layer serves every run. */
function layersOfRun(source: Source, run: number, runs: number): Source {
  if (source.layers === 1) return source;
  const layers = source.layers / runs;
  const firstLayer = run * layers;
  return {
    ...source,
    layers,
    firstLayer,
    layerNames: source.layerNames.slice(firstLayer, firstLayer + layers),
  };
}

function operandsOfRun({ sources, images, files }: Operands, run: number, runs: number): Operands {
  const parts = Object.entries(images).map(([part, source]): [string, Source | undefined] => [
    part,
    source && layersOfRun(source, run, runs),
  ]);
  return {
    sources: sources.map((source) => layersOfRun(source, run, runs)),
    images: Object.fromEntries(parts),
    files,
  };
}

function planOneRun(
  onlyLayer: number,
  whole: Plan,
  operands: Operands,
  planWith: (operands: Operands) => Plan,
): Plan {
  const { header, runs } = whole;
  // `stats` takes its own slice of a volume, and an atlas joins all its runs in one layer.
  if (!header && operands.sources[0].depth) return whole;
  const count = header ? imageCount(header, 0) : runs;
  checkOnlyLayer(onlyLayer, count, header?.depth ? 'slice' : 'layer');
  if (count < runs) return whole;

  const each = count / runs;
  const plan = runs === 1 ? whole : planWith(operandsOfRun(operands, Math.floor(onlyLayer / each), runs));
  if (each === 1) return plan;
  const levels = plan.levels.map((level) => cropLayers(level, each, onlyLayer % each));
  return { ...plan, levels, assemble: undefined };
}

/** `earlier` is the stage that makes these operands, if one does. Only the last stage of a plan leaves runs out. */
export function planOnlyLayer(
  { op, onlyLayer }: { op: string; onlyLayer?: number },
  operands: Operands,
  planWith: (operands: Operands) => Plan,
  earlier?: Plan,
): Plan {
  if (onlyLayer === undefined) return planWith(operands);
  if (op === 'update') refuse('onlyLayer cannot take a part of an update; run pack with it on the result');
  const whole = planWith(operands);
  if (whole.earlier !== earlier) return whole;
  const plan = planOneRun(onlyLayer, whole, operands, planWith);
  return {
    ...plan,
    header: plan.header && { ...plan.header, depth: undefined, layers: 1, cube: false, array: false },
    options: { ...plan.options, onlyLayer },
  };
}
