// For the CLI and the service, which have a process to themselves. A library must not change what its host shares.
export { blockUnusedLoaders } from '../../codecs/pictures/sharp-loader.ts';
export { shareGpuAmong } from '../backends/gpu/buffer-pool.ts';
export { startSpareThreads } from './thread-pool.ts';
