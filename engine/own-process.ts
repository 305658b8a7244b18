// For the CLI and the service, which have a process to themselves. A library must not change sharp for its host.
export { blockUnusedLoaders } from '../codecs/pictures/sharp-loader.ts';
