// The chains on which the kernels and the texture path meet their peers.

import type { Image } from '../../core/texture.ts';
import { createEngine } from '../../engine/index.ts';
import { levelsOf, rawOptions } from '../images.ts';

export const SIZES = [
  [1024, 1024],
  [2048, 2048],
  [4096, 4096],
  [4095, 4095],
  [1920, 1080],
];
export const FORMATS = ['rgba8unorm', 'rgba8unorm-srgb'] as const;
export type Format = (typeof FORMATS)[number];

/** The levels that the `cpu` backend makes with these options. */
export async function chainOf(source: Image, format: Format, options: object = {}): Promise<Image[]> {
  const engine = await createEngine();
  const job = {
    op: 'mips',
    backend: 'cpu',
    container: 'raw',
    ...rawOptions({ ...source, format }),
    ...options,
  };
  return levelsOf(await engine.run(job, [source.data]).finally(() => engine.close()), format);
}

export function methodOf(timerMethod: string, format: Format): string {
  return format === 'rgba8unorm'
    ? timerMethod
    : `${timerMethod}; webgpu-spd has no sRGB, so it runs rgba8unorm`;
}
