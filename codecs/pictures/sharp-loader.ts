import { createRequire } from 'node:module';
import type sharp from 'sharp';

type Sharp = typeof sharp;

const LOADERS = ['Png', 'Jpeg', 'Uhdr', 'Webp', 'Heif', 'Tiff', 'Nsgif'].map(
  (type) => `VipsForeignLoad${type}Buffer`,
);

let loading: Promise<Sharp> | undefined;
let exclusive = false;

/**
 * Turns off every libvips loader that we do not use. That holds for the whole process, so it is for the CLI
 * and the service to call, before the first job: an application that embeds the library may need those loaders.
 */
export function blockUnusedLoaders(): void {
  exclusive = true;
}

async function importSharp(): Promise<Sharp> {
  // Its CommonJS build loads in half the time of its modules.
  const loaded = createRequire(import.meta.url)('sharp') as Sharp;
  // The cache would keep decoded images alive, and no two jobs share an operation.
  loaded.cache(false);
  if (exclusive) {
    loaded.block({ operation: ['VipsForeignLoad'] });
    loaded.unblock({ operation: LOADERS });
  }
  return loaded;
}

/** Imports sharp on first use, so that commands that read no picture do not wait for it. */
export function loadSharp(): Promise<Sharp> {
  return (loading ??= importSharp());
}
