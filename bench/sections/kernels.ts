// GPU time of a whole mip chain, with no upload and no readback.

import type { Image } from '../../core/texture.ts';
import type { Contest, Scenario } from '../comparison.ts';
import { lastLevels, residentChain } from '../gpu/chain.ts';
import { streamingFloor } from '../gpu/floor.ts';
import { chainOf, FORMATS, methodOf, SIZES, type Format } from '../gpu/peer-chains.ts';
import { renderPasses, singlePassDownsampler } from '../gpu/peers.ts';
import { GpuTimer, type Workload } from '../gpu/timer.ts';
import { CONTENT_NAMES, image } from '../images.ts';

async function open(source: Image, format: Format): Promise<Contest> {
  const ours = await chainOf(source, format, { verify: true });
  const bilinear = await chainOf(source, format, { oddSizes: 'bilinear', alpha: 'independent' });
  const spd = await chainOf(source, 'rgba8unorm', { oddSizes: 'spd' });
  const oursSpd = Number.isInteger(Math.log2(source.width * source.height))
    ? undefined
    : await chainOf(source, format, { oddSizes: 'spd', verify: true });

  const timer = await GpuTimer.open();
  const { device, inputs } = timer;
  // These show what each dispatch adds.
  const starts: Workload[] = [];
  for (const level of lastLevels(device, ours).slice(0, -1)) {
    const start = await residentChain(device, ours.slice(0, level + 1), inputs);
    starts.push({ ...start, name: `texkiln, to level ${level}` });
  }
  const workloads = [
    await residentChain(device, ours, inputs),
    ...starts,
    ...(oursSpd
      ? [{ ...(await residentChain(device, oursSpd, inputs, { filter: 'spd' })), name: 'texkiln, spd' }]
      : []),
    streamingFloor(device, source, inputs),
    singlePassDownsampler(device, { source, format: 'rgba8unorm', inputs, expected: spd }),
    renderPasses(device, { source, format, inputs, expected: bilinear }),
  ];
  return {
    method: methodOf(timer.method, format),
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
