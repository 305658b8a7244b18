// For the CLI and the service, which have a process to themselves. A library must not change what its host shares.
export { blockUnusedLoaders } from '../codecs/pictures/sharp-loader.ts';
export { shareGpuAmong } from './gpu/buffer-pool.ts';
export { startSpareThreads } from './threads/thread-pool.ts';
