// What the folders outside the engine share with it. It loads nothing that knows of textures.

export { builtFile } from './built-file.ts';
export { mapConcurrently } from './concurrency.ts';
export { digestOfBytes } from './digest.ts';
export { collectLessOften, freeingOf } from './large-buffers.ts';
export { defaultMemoryBudget, MemoryBudget, usableMemory, type Budget } from './memory-budget.ts';
export { nextTurn } from './next-turn.ts';
export { startSpareThreads } from './thread-pool.ts';
