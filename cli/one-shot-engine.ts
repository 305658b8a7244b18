import type { Engine } from '../engine/index.ts';
import { type EngineConfig, readEngineConfig } from '../server/config.ts';

/** The engine is imported here, so that help and usage errors do not wait for it. */
export async function withEngine<T>(use: (engine: Engine, config: EngineConfig) => Promise<T>): Promise<T> {
  const config = readEngineConfig(process.env);
  const { createEngine } = await import('../engine/index.ts');
  const engine = await createEngine({ ...config, oneShot: true });
  try {
    return await use(engine, config);
  } finally {
    await engine.close();
  }
}
