// A chain of levels in textures, cut into the service's passes and those into bands.

import type { Reduction } from '../../core/steps/resample.ts';
import type { Step } from '../../core/steps/step.ts';
import { rowBytes, type Shape } from '../../core/texture.ts';
import { lower } from '../kernels/lower.ts';
import { gpuFusion } from '../kernels/shaders.ts';
import { bandRows } from '../kernels/shared/bands.ts';
import { alignUp, type Band, type Pass, type Rows } from '../kernels/shared/pass.ts';
import { bindingBytes } from './work-builder.ts';
import { bindsOneLevel, canLoad, canStore, type TextureLevel } from './textures.ts';

export interface Chain {
  /** The source, then each level that is made from the one before. */
  steps: Step[];
  /** One for each step. */
  levels: TextureLevel[];
  reduction: Reduction;
  /** The source's first channel stands for all four. */
  grey: boolean;
}

/** A band, and what it keeps in buffers of padded rows where a texture is not bound. */
export interface TextureBand extends Band {
  read: Rows;
  bytesIn: number;
  /** Of each output. */
  offsets: number[];
  bytesOut: number;
}

/** A pass with the level that it reads and those that it writes. */
export interface TexturePass extends Pass {
  from: TextureLevel;
  to: TextureLevel[];
  /** Whether the kernel binds them itself. */
  loads: boolean;
  stores: boolean;
  bands: TextureBand[];
}

const ROW_ALIGNMENT = 256;
/** The resampler's byte offsets have 32 bits. */
const DIRECT_BAND_BYTES = 2 ** 30;
const COPIED_BAND_BYTES = 64 << 20;

export function pitchOf(shape: Shape): number {
  return alignUp(rowBytes(shape), ROW_ALIGNMENT);
}

function bandsOf(pass: Pass, bytes: number): TextureBand[] {
  return bandRows(pass, { bytes, work: Infinity }).map((rows) => {
    const band = pass.band(rows);
    const [{ first }] = band.sourceRows;
    const read = { first, count: Math.max(...band.sourceRows.map((run) => run.first + run.count)) - first };
    const offsets: number[] = [];
    let bytesOut = 0;
    for (const [at, { count }] of band.regions.entries()) {
      offsets.push(bytesOut);
      bytesOut += count * pitchOf(pass.outputs[at]);
    }
    return { ...band, read, bytesIn: read.count * pitchOf(pass.inputs[0]), offsets, bytesOut };
  });
}

export function texturePasses(device: GPUDevice, { steps, levels }: Chain): TexturePass[] {
  // The resampler makes several levels by reading them back, which a storage texture does not allow.
  const fusion = { ...gpuFusion(device, !device.adapterInfo?.isFallbackAdapter), tailTexels: 0 };
  // Half a binding leaves room for padding, and for the rows that bands share.
  const copiedBytes = Math.min(bindingBytes(device) / 2, COPIED_BAND_BYTES);

  const passes: TexturePass[] = [];
  for (let at = 1; at < steps.length;) {
    const from = levels[at - 1];
    const loads = canLoad(from.texture);
    const stores = canStore(levels[at].texture) && !bindsOneLevel(device);
    const end = stores ? at + device.limits.maxStorageTexturesPerShaderStage : steps.length;
    const [pass] = lower(steps.slice(at, end), fusion, new Map([[steps[at - 1], true]]));
    const to = levels.slice(at, at + pass.outputs.length);
    const bands = bandsOf(pass, loads && stores ? DIRECT_BAND_BYTES : copiedBytes);
    passes.push({ ...pass, from, to, loads, stores, bands });
    at += to.length;
  }
  return passes;
}
