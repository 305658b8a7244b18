// An encoder as a function from one level to its blocks, and ours as one.

import type { FormatName } from '../../core/formats.ts';
import type { Effort, EncodeStep } from '../../core/steps/blocks.ts';
import { sourceStep } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';
import type { Backend } from '../../engine/backends/backend.ts';
import { cpuTime, wallTime } from '../comparison.ts';

export interface Encoder {
  name: string;
  encode(texels: Image, format: FormatName): Promise<{ blocks: Image; ms: number }>;
}

export function encodeStep(texels: Image, format: FormatName, effort: Effort): EncodeStep {
  const { width, height } = texels;
  return { kind: 'encode', inputs: [sourceStep(texels)], format, width, height, effort };
}

export async function blocksOn(backend: Backend, step: EncodeStep, texels: Image): Promise<Image> {
  const { images } = await backend.execute([step], new Map([[step.inputs[0], texels]]));
  return images.get(step)!;
}

export function ours(backend: Backend, effort: Effort): Encoder {
  const clock = backend.name === 'gpu' ? wallTime : cpuTime;
  return {
    name: `texkiln ${backend.name}`,
    async encode(texels, format) {
      let blocks!: Image;
      const step = encodeStep(texels, format, effort);
      const ms = await clock(async () => (blocks = await blocksOn(backend, step, texels)));
      return { blocks, ms };
    },
  };
}
