// GPU time of a whole mip chain, with no upload and no readback.

import type { Image } from '../../core/texture.ts';
import { createEngine } from '../../engine/index.ts';
import type { Contest, Scenario } from '../comparison.ts';
import { residentChain } from '../gpu/chain.ts';
import { streamingFloor } from '../gpu/floor.ts';
import { renderPasses, singlePassDownsampler } from '../gpu/peers.ts';
import { GpuTimer } from '../gpu/timer.ts';
import { CONTENT_NAMES, image, levelsOf, rawOptions } from '../images.ts';

const SIZES = [
  [1024, 1024],
  [2048, 2048],
  [4096, 4096],
  [1920, 1080],
];
const FORMATS = ['rgba8unorm', 'rgba8unorm-srgb'] as const;
type Format = (typeof FORMATS)[number];

/** The levels that the `cpu` backend makes with these options. */
async function chainOf(source: Image, format: Format, options: Record<string, unknown>): Promise<Image[]> {
  const engine = await createEngine();
  const role = format === 'rgba8unorm' ? 'data' : 'color';
  const job = { op: 'mips', backend: 'cpu', container: 'raw', role, ...rawOptions(source), ...options };
  return levelsOf(await engine.run(job, [source.data]).finally(() => engine.close()), format);
}

async function open(source: Image, format: Format): Promise<Contest> {
  const ours = await chainOf(source, format, { verify: true });
  const bilinear = await chainOf(source, format, { oddSizes: 'bilinear', alpha: 'independent' });
  const spd = await chainOf(source, 'rgba8unorm', { oddSizes: 'spd' });
  const oursSpd =
    source.width === source.height
      ? undefined
      : await chainOf(source, format, { oddSizes: 'spd', verify: true });

  const timer = await GpuTimer.open();
  const { device, inputs } = timer;
  const workloads = [
    await residentChain(device, ours, inputs),
    ...(oursSpd
      ? [{ ...(await residentChain(device, oursSpd, inputs, { filter: 'spd' })), name: 'texkiln, spd' }]
      : []),
    streamingFloor(device, source, inputs),
    singlePassDownsampler(device, { source, format: 'rgba8unorm', inputs, expected: spd }),
    renderPasses(device, { source, format, inputs, expected: bilinear }),
  ];
  return {
    method:
      format === 'rgba8unorm'
        ? timer.method
        : `${timer.method}; webgpu-spd has no sRGB, so it runs rgba8unorm`,
    maxRounds: timer.maxRounds,
    baselines: ['floor', 'webgpu-spd', 'render passes'],
    contenders: workloads.map((workload) => timer.contender(workload)),
    close: () => timer.close(),
  };
}

export const scenarios: Scenario[] = SIZES.flatMap(([width, height]) =>
  FORMATS.flatMap((format) =>
    CONTENT_NAMES.map((content) => ({
      name: `kernels/${width}x${height}/${format}/${content}`,
      open: () => open(image(content, width, height), format),
    })),
  ),
);
