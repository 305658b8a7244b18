import { createEngine, type Engine, type EngineOptions } from '../engine/index.ts';
import { blockUnusedLoaders } from '../engine/internal.ts';

/** An engine for a process of our own, where nothing else needs libvips's other loaders. */
export function openEngine(options: EngineOptions): Promise<Engine> {
  blockUnusedLoaders();
  return createEngine(options);
}
