// Deno's own WebGPU (wgpu), which can stand in for Dawn.

import { TexkilnError } from '../../../core/errors.ts';
import { cachedDriver } from './software-driver.ts';
import { pinDriver, pinLoader } from './vulkan-loader.ts';

export const ON_DENO = 'Deno' in globalThis;

/** Before 2.9, Deno calls no adapter a fallback. */
const SOFTWARE = /llvmpipe|swiftshader|basic render driver/i;

/** wgpu looks for drivers once in a process, so ours joins the system's at the first try. It ranks below any GPU. */
export function denoDriverVariables(): Record<string, string> {
  if (process.platform !== 'linux') return {};
  const driver = cachedDriver();
  if (!pinLoader(driver) || !driver || process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES) return {};
  pinDriver(driver);
  return {
    VK_ADD_DRIVER_FILES: [process.env.VK_ADD_DRIVER_FILES, driver.manifest].filter(Boolean).join(':'),
  };
}

/** Undefined where there is no adapter. */
export async function openDenoAdapter(
  options: GPURequestAdapterOptions,
): Promise<{ gpu: GPU; adapter: GPUAdapter; software: boolean; description: string } | undefined> {
  const gpu = ON_DENO ? (navigator.gpu as GPU | undefined) : undefined;
  if (!gpu) {
    throw new TexkilnError(
      'backend-unavailable',
      "no WebGPU adapter: Deno's WebGPU is not there; run under deno with --unstable-webgpu, or use the cpu backend",
    );
  }
  const adapter = await gpu.requestAdapter(options);
  if (!adapter) return undefined;
  const { description, isFallbackAdapter } = adapter.info;
  return {
    gpu,
    adapter,
    software: isFallbackAdapter || SOFTWARE.test(description),
    description: `${description} (Deno's WebGPU)`,
  };
}
