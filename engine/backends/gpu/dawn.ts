import { isMainThread } from 'node:worker_threads';
import { TexkilnError } from '../../../core/errors.ts';
import { withInstance } from './dawn-instances.ts';
import { denoDriverVariables, ON_DENO, openDenoAdapter } from './deno-webgpu.ts';
import { cachedDriver, LOADER_NAME } from './software-driver.ts';
import { pinDriver, pinLoader } from './vulkan-loader.ts';

export interface AdapterRequest {
  featureLevel?: 'core' | 'compatibility';
  /** Timestamp queries keep their full resolution. The device must still ask for `timestamp-query`. */
  timestamps?: boolean;
}

export interface OpenedAdapter {
  gpu: GPU;
  adapter: GPUAdapter;
  software: boolean;
  description: string;
}

type Environment = Record<string, string>;
/** Asks Dawn for its best adapter, with these variables set for the Vulkan loader. */
type Attempt = (environment?: Environment) => Promise<OpenedAdapter | undefined>;

const INSTALL =
  'install your GPU\'s Vulkan driver, or run "texkiln doctor --install-driver" to fetch a software one';

/** With it, SwiftShader takes tens of seconds to compile a shader that has much workgroup memory. */
const NATIVE_ZEROING = 'use_vulkan_zero_initialize_workgroup_memory_extension';

function unavailable(reason: string, remedy: string, cause?: unknown): TexkilnError {
  return new TexkilnError('backend-unavailable', `no WebGPU adapter: ${reason}; ${remedy}`, { cause });
}

async function importDawn(): Promise<(flags: string[]) => GPU> {
  try {
    return (await import('webgpu')).create;
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message.split('\n')[0] : String(cause);
    throw unavailable(
      `Dawn does not load on ${process.platform}-${process.arch} (${detail})`,
      'use the cpu backend',
      cause,
    );
  }
}

/** Dawn and wgpu look for drivers before `requestAdapter` returns, so nothing else ever sees the variables. */
function withEnvironment<Value>(environment: Environment, action: () => Value): Value {
  const before = Object.keys(environment).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, environment);
  try {
    return action();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

function describe(gpu: GPU, adapter: GPUAdapter | null): OpenedAdapter | undefined {
  // The null backend accepts all work and does none.
  if (!adapter || adapter.info.device === 'null-backend') return undefined;
  const { device, description, isFallbackAdapter } = adapter.info;
  const name = device.replace(/-+$/, '');
  return {
    gpu,
    adapter,
    software: isFallbackAdapter,
    description: description ? `${name} (${description})` : name,
  };
}

async function openVulkan(attempt: Attempt): Promise<OpenedAdapter> {
  const driver = cachedDriver();
  const loader = pinLoader(driver);
  // Without a loader, Dawn would only print a warning.
  if (!loader) throw unavailable(`the Vulkan loader (${LOADER_NAME}) is not installed`, INSTALL);

  const chosenBy = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'].find((name) => Boolean(process.env[name]));
  // Our own loader is spared the attempt without our driver: finding none, it would complain on stderr.
  if (loader === 'system' || chosenBy !== undefined || !driver) {
    const opened = await attempt();
    if (opened) return opened;
  }
  if (chosenBy !== undefined) {
    throw unavailable(
      `${chosenBy}=${process.env[chosenBy]} names no driver that Dawn accepts`,
      'correct or unset it',
    );
  }
  if (!driver) throw unavailable('Vulkan has no driver that Dawn accepts', INSTALL);

  pinDriver(driver);
  // Added to the system's drivers, ours ranks below any GPU. Loaders before 1.3.207 know only VK_ICD_FILENAMES.
  const added = [process.env.VK_ADD_DRIVER_FILES, driver.manifest].filter(Boolean).join(':');
  const opened = await attempt(
    loader === 'cached' ? { VK_ADD_DRIVER_FILES: added } : { VK_ICD_FILENAMES: driver.manifest },
  );
  if (opened) return opened;
  throw isMainThread
    ? unavailable(
        `Dawn does not accept the software driver in ${driver.folder}`,
        `delete that folder, then ${INSTALL}`,
      )
    : unavailable(
        'a worker thread cannot choose a driver',
        `start Node with VK_DRIVER_FILES=${driver.manifest}`,
      );
}

/** TEXKILN_WEBGPU chooses. By default Deno's own is used only where Dawn does not load. */
async function prefersDeno(): Promise<boolean> {
  const setting = process.env.TEXKILN_WEBGPU?.trim().toLowerCase() || 'auto';
  if (setting === 'dawn' || setting === 'deno') return setting === 'deno';
  if (setting !== 'auto')
    throw unavailable(`TEXKILN_WEBGPU cannot be ${JSON.stringify(setting)}`, 'use auto, dawn or deno');
  return ON_DENO && !(await importDawn().catch(() => undefined));
}

/** Opens a GPU, else the system's software adapter, else the software driver in our cache. Never downloads. */
export async function openAdapter(request: AdapterRequest = {}): Promise<OpenedAdapter> {
  const { featureLevel = 'core', timestamps = false } = request;
  const options = { featureLevel, powerPreference: 'high-performance' } as const;
  if (await prefersDeno()) {
    const opened = await withEnvironment(denoDriverVariables(), () => openDenoAdapter(options));
    if (!opened) throw unavailable("Deno's WebGPU finds no driver", INSTALL);
    return opened;
  }
  const attempt: Attempt = async (environment = {}) => {
    const create = await importDawn();
    const disabled = [NATIVE_ZEROING, ...(timestamps ? ['timestamp_quantization'] : [])];
    const flags = [`disable-dawn-features=${disabled.join()}`];
    return withEnvironment(environment, () =>
      withInstance(create, flags, async (gpu) => describe(gpu, await gpu.requestAdapter(options))),
    );
  };
  if (process.platform === 'linux') return openVulkan(attempt);
  const opened = await attempt();
  if (!opened)
    throw unavailable('the system offers none', 'update the graphics driver, or use the cpu backend');
  return opened;
}
