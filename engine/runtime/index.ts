// What the folders outside the engine share with it. It loads nothing that knows of textures.

export { builtFile } from './built-file.ts';
export { mapConcurrently } from './concurrency.ts';
export { digestFile, type FileDigest } from './digest-file.ts';
export { chunksOf, digestOfBytes } from './digest.ts';
export { whileHeld } from './held-files.ts';
export { jsonInPieces } from './json.ts';
export { nextTurn } from './next-turn.ts';
export { WeightedSemaphore, type Release, type Semaphore } from './semaphore.ts';
export { ThreadPool } from './thread-pool.ts';
export { buffersOf } from './thread.ts';
