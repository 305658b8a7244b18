// Mips for a texture of three.js. The device and the GPU's texture are found through the renderer's backend.

import { prepareMips, unsupportedReason, type MipsOptions } from '../mips.ts';
import type { Work } from '../work.ts';

/** A `WebGPURenderer`. */
export interface ThreeRenderer {
  backend: object;
}

/** A `Texture` of any kind. */
export interface ThreeTexture {
  premultiplyAlpha: boolean;
  addEventListener(type: 'dispose', listener: () => void): void;
  removeEventListener(type: 'dispose', listener: () => void): void;
}

export type MipmapOutcome = { generated: true } | { generated: false; reason: string };

interface Backend {
  isWebGPUBackend?: boolean;
  device?: GPUDevice | null;
  get(texture: ThreeTexture): { texture?: GPUTexture };
}

/** By GPU texture, which three.js replaces on a resize, and then by options. */
const prepared = new WeakMap<GPUTexture, Map<string, Promise<Work>>>();

function worksOf(texture: ThreeTexture, target: GPUTexture): Map<string, Promise<Work>> {
  const known = prepared.get(target);
  if (known) return known;
  const works = new Map<string, Promise<Work>>();
  const release = (): void => {
    texture.removeEventListener('dispose', release);
    prepared.delete(target);
    for (const work of works.values()) work.then((ready) => ready.release()).catch(() => {});
  };
  texture.addEventListener('dispose', release);
  prepared.set(target, works);
  return works;
}

function declined(reason: string): MipmapOutcome {
  return { generated: false, reason };
}

/** Submits the work that fills a texture's mips, or says why it cannot. Disposing of the texture releases it. */
export async function generateMipmaps(
  renderer: ThreeRenderer,
  texture: ThreeTexture,
  options: MipsOptions = {},
): Promise<MipmapOutcome> {
  const backend = renderer.backend as Backend | undefined;
  if (!backend?.isWebGPUBackend) return declined('the renderer runs on WebGL; let three.js make the mips');
  const { device } = backend;
  if (!device) return declined('the renderer has no device yet; await renderer.init() first');
  const target = backend.get(texture).texture;
  if (!target) return declined('the texture is not on the GPU yet; call renderer.initTexture(texture) first');
  if (target.mipLevelCount === 1)
    return declined('the texture has one level; set generateMipmaps = true before it is first used');
  const settings: MipsOptions = texture.premultiplyAlpha ? { alpha: 'independent', ...options } : options;
  const reason = unsupportedReason(target, settings);
  if (reason) return declined(reason);

  const works = worksOf(texture, target);
  const key = JSON.stringify(settings);
  if (!works.has(key)) works.set(key, prepareMips(device, target, settings));
  const work = await works.get(key)!;
  if (prepared.get(target) !== works || backend.get(texture).texture !== target)
    return declined('the texture was disposed of or replaced meanwhile; call again');
  const encoder = device.createCommandEncoder({ label: 'texkiln mips' });
  work.encode(encoder);
  device.queue.submit([encoder.finish()]);
  return { generated: true };
}
