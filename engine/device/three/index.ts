// texkiln/three. Only the loaders import three.js, and not until one is called.

export { loadArray, loadEnvironment, loadSky, loadVolume } from './loaders.ts';
export { generateMipmaps, type MipmapOutcome, type ThreeRenderer, type ThreeTexture } from './mipmaps.ts';
