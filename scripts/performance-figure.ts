// Writes docs/performance.svg from the output of `npm run bench -- kernels,4096,photo --json FILE`.

import { readFileSync, writeFileSync } from 'node:fs';
import type { Comparison } from '../bench/comparison.ts';
import { barChart, BLUE, GREY } from './plot.ts';

const { comparisons } = JSON.parse(readFileSync(process.argv[2], 'utf8')) as { comparisons: Comparison[] };

function microseconds(format: string, contender: string): number {
  const { rows } = comparisons.find(({ name }) => name === `kernels/4096x4096/${format}/photo`)!;
  return 1000 * rows.find(({ name }) => name === contender)!.medianMs;
}

const bars = [
  { label: 'streaming floor', value: microseconds('rgba8unorm', 'floor'), color: GREY },
  { label: 'texkiln, rgba8unorm', value: microseconds('rgba8unorm', 'texkiln'), color: BLUE },
  { label: 'webgpu-spd, rgba8unorm', value: microseconds('rgba8unorm', 'webgpu-spd'), color: GREY },
  { label: 'texkiln, exact sRGB', value: microseconds('rgba8unorm-srgb', 'texkiln'), color: BLUE },
];
writeFileSync('docs/performance.svg', barChart('GPU time of a 4096² mip chain; less is better', 'µs', bars));
