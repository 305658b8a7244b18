// Every operation, and every option that takes much memory.

import type { JobSpec } from '../../core/job.ts';
import type { Input } from '../../engine/index.ts';
import { photoLike } from '../../fixtures/content.ts';

export interface Case {
  job: JobSpec;
  /** Its side, as a share of the benchmark's. Without a GPU, these would take many minutes at full size. */
  scale?: number;
  /** The job that makes its `chain` part from the same input. */
  chainOf?: JobSpec;
  /** By default, one square RGBA8 image. */
  inputs?: (side: number) => [raw: object, inputs: Input[]];
}

/** Its left third is clear, and the rest takes few alphas, which gives `bleed` and `alphaCutoff` the most to do. */
export function rgba(width: number, height = width, rawLayers = 1): [raw: object, inputs: Input[]] {
  const texels = photoLike(width, height * rawLayers);
  for (let at = 0; at < texels.length / 4; at++)
    texels[4 * at + 3] = at % width < width / 3 ? 0 : Math.imul(at, 0x9e3779b1) >>> 30 === 0 ? 255 : 60;
  return [{ rawFormat: 'rgba8unorm', rawWidth: width, rawHeight: height, rawLayers }, [texels]];
}

const panorama = (side: number): ReturnType<typeof rgba> => rgba(side, side / 2);

export const CASES: Record<string, Case> = {
  mips: { job: { op: 'mips' } },
  'mips/lanczos3': { job: { op: 'mips', filter: 'lanczos3' } },
  'mips/bleed': { job: { op: 'mips', bleed: true } },
  'mips/alphaCutoff': { job: { op: 'mips', alphaCutoff: 0.5 } },
  'mips/normals': { job: { op: 'mips', role: 'normal' } },
  'mips/zstd=3': { job: { op: 'mips', zstd: 3 } },
  'mips/zstd=22': { job: { op: 'mips', zstd: 22 } },
  'mips/verify': { job: { op: 'mips', verify: true } },
  'mips/verify/cutout': { job: { op: 'mips', verify: true, bleed: true, alphaCutoff: 0.5 }, scale: 1 / 2 },
  'mips/verify/floats': { job: { op: 'mips', verify: true, format: 'rgba16float' }, scale: 1 / 2 },
  'mips/bc7': { job: { op: 'mips', format: 'bc7-rgba-unorm-srgb', effort: 'fast' } },
  'mips/astc': { job: { op: 'mips', format: 'astc-4x4-unorm-srgb' }, scale: 1 / 4 },
  'mips/quality': { job: { op: 'mips', encode: 'uastc', effort: 'fast', quality: 60 }, scale: 1 / 4 },
  'mips/etc1s': { job: { op: 'mips', encode: 'etc1s', effort: 'fast' }, scale: 1 / 2 },
  'mips/gpu': { job: { op: 'mips', backend: 'gpu' } },
  'mips/reference': { job: { op: 'mips', backend: 'reference' }, scale: 1 / 2 },
  'pack/png': { job: { op: 'pack', container: 'png' } },
  'pack/exr': { job: { op: 'pack', container: 'exr', format: 'rgba16float' } },
  hiz: { job: { op: 'hiz', depth: 'standard' } },
  color: { job: { op: 'color', to: 'display-p3' } },
  update: { job: { op: 'update', rect: '0,0' }, chainOf: { op: 'mips' } },
  stats: { job: { op: 'stats' } },
  'stats/layers': { job: { op: 'stats', bins: 512 }, inputs: (side) => rgba(4, 4, side / 2) },
  tiles: { job: { op: 'tiles' }, scale: 1 / 4 },
  'convolve/direct': { job: { op: 'convolve', kernel: 'sharpen' }, scale: 1 / 4 },
  'convolve/fft': { job: { op: 'convolve', kernel: 'box:1023' }, scale: 1 / 64 },
  envmap: { job: { op: 'envmap' }, scale: 1 / 16, inputs: panorama },
  atlas: { job: { op: 'atlas' }, scale: 1 / 4, inputs: panorama },
  pipeline: { job: { op: 'pipeline', steps: [{ op: 'color', to: 'display-p3' }, { op: 'mips' }] } },
};
