// Dawn opens the Vulkan loader by name, and LD_LIBRARY_PATH is read only when a process starts. But a library that
// is already in the process is found by its name, wherever it came from.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { LOADER_NAME, type SoftwareDriver } from './software-driver.ts';

const RTLD_LAZY = 0x1;
const RTLD_NODELETE = 0x1000;

const { Deno: deno } = globalThis as { Deno?: { dlopen(path: string, symbols: object): unknown } };

/** Node closes a library that proves not to be an addon; RTLD_NODELETE keeps it in the process all the same. */
function pinLibrary(path: string): boolean {
  try {
    if (deno) deno.dlopen(path, {});
    else process.dlopen({ exports: {} }, path, RTLD_LAZY | RTLD_NODELETE);
    return true;
  } catch (error) {
    return error instanceof Error && error.message.includes('did not self-register');
  }
}

let loader: 'system' | 'cached' | undefined;

/** Makes a loader available to Dawn, the system's for choice, and says whose it is. */
export function pinLoader(driver: SoftwareDriver | undefined): typeof loader {
  if (loader) return loader;
  if (pinLibrary(LOADER_NAME)) loader = 'system';
  else if (driver && pinLibrary(join(driver.folder, LOADER_NAME))) loader = 'cached';
  return loader;
}

/** Loads the driver and the libraries beside it. One that needs another succeeds in a later round. */
export function pinDriver(driver: SoftwareDriver): void {
  let pending = readdirSync(driver.folder).filter((name) => name.includes('.so') && name !== LOADER_NAME);
  for (let rounds = pending.length; rounds > 0; rounds--) {
    pending = pending.filter((name) => !pinLibrary(join(driver.folder, name)));
  }
}
