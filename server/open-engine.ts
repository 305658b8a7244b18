import type { Engine, EngineOptions } from '../engine/index.ts';
import { blockUnusedLoaders, createEngineOn, type Threads } from '../engine/internal.ts';

/** An engine for a process of our own, where nothing else needs libvips's other loaders. */
export function openEngine(options: EngineOptions, pool?: Threads): Promise<Engine> {
  blockUnusedLoaders();
  return createEngineOn(pool, options);
}
