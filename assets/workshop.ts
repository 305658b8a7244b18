import type { Limits } from '../core/limits.ts';
import type { Engine } from '../engine/index.ts';
import { MemoryBudget } from '../engine/runtime/index.ts';

export interface WorkshopSettings {
  limits: Limits;
  threads?: number;
  memoryBytes: number;
}

interface Tools {
  engine: Engine;
  limits: Limits;
  /** A job waits for `texels` while it holds its files, so with one budget for both, jobs could deadlock. */
  budgets: { files: MemoryBudget; texels: MemoryBudget };
}

const FILES_SHARE = 1 / 4;

/** The engine and the memory budget, opened when first needed: loading them takes longer than an idle build. */
export class Workshop {
  readonly #settings: () => Promise<WorkshopSettings>;
  #tools: Promise<Tools> | undefined;

  constructor(settings: () => Promise<WorkshopSettings>) {
    this.#settings = settings;
  }

  open(): Promise<Tools> {
    return (this.#tools ??= this.#open());
  }

  /** A failure to open is the whole build's, not that of the file which met it first. */
  async throwIfBroken(): Promise<void> {
    await this.#tools;
  }

  async close(): Promise<void> {
    const tools = await this.#tools?.catch(() => undefined);
    await tools?.engine.close();
  }

  async #open(): Promise<Tools> {
    const { limits, threads, memoryBytes } = await this.#settings();
    const { createEngine } = await import('../engine/index.ts');
    const files = new MemoryBudget(Math.ceil(memoryBytes * FILES_SHARE));
    const texels = new MemoryBudget(Math.ceil(memoryBytes * (1 - FILES_SHARE)));
    return {
      engine: await createEngine({ limits, threads, oneShot: true }),
      limits,
      budgets: { files, texels },
    };
  }
}
