// GPU time of a whole mip chain, with no upload and no readback.

import type { Image } from '../../core/texture.ts';
import { createEngine } from '../../engine/index.ts';
import type { Contest, Scenario } from '../comparison.ts';
import { residentChain } from '../gpu/chain.ts';
import { streamingFloor } from '../gpu/floor.ts';
import { renderPasses, singlePassDownsampler } from '../gpu/peers.ts';
import { GpuTimer } from '../gpu/timer.ts';
import { CONTENT_NAMES, image, png } from '../images.ts';

const SIZES = [
  [1024, 1024],
  [2048, 2048],
  [4096, 4096],
  [1920, 1080],
];
const FORMATS = ['rgba8unorm', 'rgba8unorm-srgb'] as const;
type Format = (typeof FORMATS)[number];

/** The levels that the `cpu` backend makes with these options. */
async function levelsOf(
  file: Uint8Array,
  format: Format,
  options: Record<string, unknown>,
): Promise<Image[]> {
  const engine = await createEngine();
  try {
    const result = await engine.run({ op: 'mips', backend: 'cpu', container: 'raw', format, ...options }, [
      file,
    ]);
    const bytes = result.bytes();
    return result.report.levels.map(({ width, height, offset, byteLength }) => {
      return { format, width, height, data: bytes.subarray(offset, offset + byteLength) };
    });
  } finally {
    await engine.close();
  }
}

async function open(source: Image, format: Format): Promise<Contest> {
  const file = await png(source, 0);
  const ours = await levelsOf(file, format, { verify: true });
  const bilinear = await levelsOf(file, format, { oddSizes: 'bilinear', alpha: 'independent' });
  const spd = await levelsOf(file, 'rgba8unorm', { oddSizes: 'spd' });

  const timer = await GpuTimer.open();
  const { device, inputs } = timer;
  const workloads = [
    await residentChain(device, ours, inputs),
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
