// GPU time of 4096² chains in the other common formats, each against a floor of its own size.

import { FORMATS, type FormatName } from '../../core/formats.ts';
import type { Reduction } from '../../core/steps/resample.ts';
import { createEngine } from '../../engine/index.ts';
import type { Contest, Scenario } from '../comparison.ts';
import { residentChain } from '../gpu/chain.ts';
import { streamingFloor } from '../gpu/floor.ts';
import { GpuTimer } from '../gpu/timer.ts';
import { CONTENT_NAMES, image, levelsOf, rawOptions, type Content } from '../images.ts';

const CHAINS: [FormatName, Reduction][] = [
  ['rgba16float', 'average'],
  ['rgb9e5ufloat', 'average'],
  ['r32float', 'max'],
];

async function open(content: Content, format: FormatName, reduction: Reduction): Promise<Contest> {
  const source = image(content, 4096, 4096);
  // With even alpha a 2×2 mean needs no division, so the GPU's bytes must be those of `cpu`.
  const engine = await createEngine();
  const job = {
    op: 'mips',
    backend: 'cpu',
    role: 'color',
    alpha: 'opaque',
    container: 'raw',
    format,
    reduction,
  };
  const result = await engine
    .run({ ...job, ...rawOptions(source) }, [source.data])
    .finally(() => engine.close());
  const levels = levelsOf(result, format);

  const timer = await GpuTimer.open();
  const rule = { reduction, alphaWeighted: FORMATS[format].channels === 4 };
  const workloads = [
    await residentChain(timer.device, levels, timer.inputs, rule),
    streamingFloor(timer.device, levels[0], timer.inputs),
  ];
  return {
    method: timer.method,
    maxRounds: timer.maxRounds,
    baselines: ['floor'],
    contenders: workloads.map((workload) => timer.contender(workload)),
    close: () => timer.close(),
  };
}

export const scenarios: Scenario[] = CHAINS.flatMap(([format, reduction]) =>
  CONTENT_NAMES.map((content) => ({
    name: `formats/4096x4096/${format}/${reduction}/${content}`,
    open: () => open(content, format, reduction),
  })),
);
