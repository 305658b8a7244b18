import type { Engine, EngineOptions } from '../engine/index.ts';
import { blockUnusedLoaders, createEngineOn, type Threads } from '../engine/internal.ts';
import { collectLessOften } from './garbage.ts';

/** An engine for a process of our own, where nothing else needs libvips's other loaders or sets V8's flags. */
export function openEngine(options: EngineOptions, pool?: Threads): Promise<Engine> {
  blockUnusedLoaders();
  collectLessOften();
  return createEngineOn(pool, options);
}
