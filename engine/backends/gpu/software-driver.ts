// Fetches the distribution's software Vulkan driver into a cache folder, without root.

import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { TexkilnError } from '../../../core/errors.ts';

export const LOADER_NAME = 'libvulkan.so.1';
const MANIFEST_NAME = 'icd.json';

/** One flat folder: the Vulkan loader, the driver, the libraries it needs that the system lacks, and a manifest. */
export interface SoftwareDriver {
  folder: string;
  manifest: string;
}

export interface DriverSource {
  package: string;
  library: string;
  /** The package holds a loader too, and the driver needs only the C library. */
  selfContained: boolean;
}

/** Debian has SwiftShader, and Dawn rejects Debian 12's lavapipe. Ubuntu has only lavapipe: its Chromium is a snap. */
const SOURCES: readonly DriverSource[] = [
  { package: 'chromium-common', library: 'libvk_swiftshader.so', selfContained: true },
  { package: 'mesa-vulkan-drivers', library: 'libvulkan_lvp.so', selfContained: false },
];

const BY_HAND = "install your system's Vulkan loader and lavapipe (Mesa 23 or newer), or use the cpu backend";

function cacheFolder(): string | undefined {
  const configured = process.env.XDG_CACHE_HOME ?? '';
  if (isAbsolute(configured)) return configured;
  try {
    const home = homedir();
    return isAbsolute(home) ? join(home, '.cache') : undefined;
  } catch {
    // A container's user may have neither HOME nor an account.
    return undefined;
  }
}

/** Outside node_modules, which `npm ci` wipes. */
function driverLocation(): SoftwareDriver | undefined {
  const cache = cacheFolder();
  if (cache === undefined) return undefined;
  const folder = join(cache, 'texkiln', `software-driver-${process.arch}`);
  return { folder, manifest: join(folder, MANIFEST_NAME) };
}

export function cachedDriver(): SoftwareDriver | undefined {
  const driver = driverLocation();
  return driver && existsSync(driver.manifest) ? driver : undefined;
}

async function run(
  program: string,
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  const options = { cwd, env: { ...process.env, LC_ALL: 'C', ...env }, timeout: 600_000, maxBuffer: 1 << 26 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** Downloads the first source that the distribution has. apt checks the signatures; its state stays in `stage`. */
async function download(stage: string, sources: readonly DriverSource[]): Promise<DriverSource> {
  await mkdir(join(stage, 'lists/partial'), { recursive: true });
  await mkdir(join(stage, 'cache'));
  const state = [`-oDir::State::Lists=${stage}/lists`, `-oDir::Cache=${stage}/cache`, '-oDebug::NoLocking=1'];
  const apt = (...args: string[]): Promise<string> => run('apt-get', [...state, '-q', ...args], stage);

  // One dead third-party repository fails the update, though the distribution's own lists have arrived.
  const updateError = await apt('update').then(
    () => undefined,
    (error: unknown) => error,
  );
  const policy = await run(
    'apt-cache',
    [...state, 'policy', ...sources.map((source) => source.package)],
    stage,
  );
  const offered = [...policy.matchAll(/^(\S+):\n.*\n +Candidate: \d/gm)].map((match) => match[1]);
  const source = sources.find((each) => offered.includes(each.package));
  if (!source) {
    throw (
      updateError ??
      new Error(`apt offers none of ${sources.map((each) => each.package).join(', ')}; is it offline?`)
    );
  }

  const packages = new Set([source.package]);
  if (!source.selfContained) {
    const plan = await apt('install', '--simulate', '--no-install-recommends', source.package);
    for (const name of ['libvulkan1', ...(plan.match(/(?<=^Inst )\S+/gm) ?? [])]) packages.add(name);
  }
  await apt('download', ...packages);
  return source;
}

/** Unpacks the packages in `stage`, and returns the paths of the loader, the driver and what that links to. */
async function unpack(stage: string, source: DriverSource): Promise<string[]> {
  const root = join(stage, 'root');
  for (const name of await readdir(stage)) {
    if (name.endsWith('.deb')) await run('dpkg-deb', ['-x', name, root], stage);
  }
  const files = await readdir(root, { recursive: true });
  const [loader, driver] = [LOADER_NAME, source.library].map((name) => {
    const file = files.find((path) => basename(path) === name);
    if (file === undefined) throw new Error(`${source.package} does not hold ${name}`);
    return join(root, file);
  });
  const links = await run('ldd', [driver], stage, { LD_LIBRARY_PATH: dirname(driver) });
  const linked = links.match(/(?<= => ).+(?= \(0x)/g) ?? [];
  return [loader, driver, ...linked.filter((path) => path.startsWith(root))];
}

/** Does nothing where the cache has a driver. The folder appears by one rename, so concurrent runs are safe. */
export async function installSoftwareDriver(
  sources: readonly DriverSource[] = SOURCES,
): Promise<SoftwareDriver> {
  const driver = driverLocation();
  if (!driver)
    throw new TexkilnError(
      'backend-unavailable',
      'there is no home folder to keep a driver in; set XDG_CACHE_HOME',
    );
  if (existsSync(driver.manifest)) return driver;
  if (process.platform !== 'linux' || !existsSync('/etc/debian_version')) {
    const remedy =
      process.platform === 'linux' ? BY_HAND : 'update the graphics driver, or use the cpu backend';
    throw new TexkilnError(
      'backend-unavailable',
      `a software driver can be fetched only on Debian and Ubuntu; ${remedy}`,
    );
  }

  let stage: string | undefined;
  try {
    await mkdir(dirname(driver.folder), { recursive: true });
    stage = await mkdtemp(`${driver.folder}.part-`);
    const source = await download(stage, sources);
    const built = join(stage, 'driver');
    await mkdir(built);
    for (const path of await unpack(stage, source)) await copyFile(path, join(built, basename(path)));
    const manifest = {
      file_format_version: '1.0.0',
      ICD: { library_path: `./${source.library}`, api_version: '1.1.0' },
    };
    await writeFile(join(built, MANIFEST_NAME), JSON.stringify(manifest));
    await rename(built, driver.folder);
  } catch (cause) {
    // The rename fails where another run has got there first.
    if (existsSync(driver.manifest)) return driver;
    const reason = cause instanceof Error ? cause.message.trim() : String(cause);
    const message = `could not fetch a software driver into ${driver.folder} (${reason}); ${BY_HAND}`;
    throw new TexkilnError('backend-unavailable', message, { cause });
  } finally {
    if (stage !== undefined) await rm(stage, { recursive: true, force: true });
  }
  return driver;
}
