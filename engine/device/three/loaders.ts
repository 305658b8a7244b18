// KTX2Loader returns an uncompressed cube, and most arrays, as one 2D texture whose levels hold all the layers. These
// give each file the class of texture that three.js uploads as it was meant, in both of its renderers.

import type { CompressedArrayTexture, CubeTexture, Data3DTexture, DataArrayTexture, Texture } from 'three';
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { THREE_ROUGHNESS } from '../../../core/revisions.ts';
import { loadKtx2, refuseFile, type Ktx2File, type Level } from './ktx2-file.ts';

/** The first release that we know to take a prefiltered cube. With an earlier one, three.js filters level 0 itself. */
const PREFILTERED_SINCE = 188;

/** Gives `texture` the file's format and meaning, and linear filtering over its levels. */
async function like<Made extends Texture>(loaded: Texture, texture: Made, levelCount: number): Promise<Made> {
  const { LinearFilter, LinearMipmapLinearFilter } = await import('three');
  const { format, type, colorSpace, premultiplyAlpha, normalized } = loaded;
  Object.assign(texture, {
    format,
    type,
    colorSpace,
    premultiplyAlpha,
    normalized,
    minFilter: levelCount > 1 ? LinearMipmapLinearFilter : LinearFilter,
    magFilter: LinearFilter,
    generateMipmaps: false,
    needsUpdate: true,
  });
  return texture;
}

async function cubeOf({ texture, levels }: Ktx2File): Promise<CubeTexture> {
  if ('isCubeTexture' in texture) return texture as CubeTexture;
  const { CubeTexture, DataTexture } = await import('three');
  const [cube, ...smaller] = levels.map(({ data, width }) => {
    const length = data.length / 6;
    const faces = [0, 1, 2, 3, 4, 5].map((face) => data.subarray(face * length, (face + 1) * length));
    return new CubeTexture(faces.map((face) => new DataTexture(face, width, width)));
  });
  cube.mipmaps = smaller;
  return like(texture, cube, levels.length);
}

/** Every other texel of every other row, of each face. */
function halved({ data, width }: Level): Level {
  const side = width >> 1;
  const channels = data.length / (6 * width * width);
  const half = data.slice(0, 6 * side * side * channels);
  for (let texel = 0; texel < 6 * side * side; texel++) {
    const [x, y, face] = [texel % side, Math.floor(texel / side) % side, Math.floor(texel / side ** 2)];
    const from = ((face * width + 2 * y) * width + 2 * x) * channels;
    half.set(data.subarray(from, from + channels), texel * channels);
  }
  return { data: half, width: side, height: side };
}

/** A cube with its levels, for `scene.background` or a cube sampler. */
export async function loadSky(loader: KTX2Loader, url: string): Promise<CubeTexture> {
  return cubeOf(await loadKtx2(loader, url, 'cube'));
}

/** The specular cube of `envmap` with `target=three`, marked as prefiltered, for `scene.environment` or `envMap`. */
export async function loadEnvironment(loader: KTX2Loader, url: string): Promise<CubeTexture> {
  const file = await loadKtx2(loader, url, 'cube');
  if (!file.metadata.includes(`+${THREE_ROUGHNESS}`) || file.levelCount < 2)
    refuseFile(
      url,
      "does not hold three.js's levels of roughness; make it with envmap, kind=specular, target=three and at least 2 levels, or load it with loadSky",
    );
  const { REVISION } = await import('three');
  if (parseInt(REVISION) < PREFILTERED_SINCE) return cubeOf(file);

  // three.js takes the roughest level to be mipmaps.length − 1, but the mipmaps of an uncompressed cube leave out
  // level 0. One more level, which no roughness reaches, puts that right.
  const spare = 'isCubeTexture' in file.texture ? [] : [halved(file.levels[file.levelCount - 1])];
  if (spare[0]?.width === 0)
    refuseFile(
      url,
      `has levels down to 1×1, and three.js needs room for one more; make it with levels=${file.levelCount - 1}, or a larger faceSize`,
    );
  const cube = await cubeOf({ ...file, levels: [...file.levels, ...spare] });
  return Object.assign(cube, { isPMREMTexture: true });
}

/** An array texture. It has the file's levels if it is compressed or RGBA, and otherwise level 0. */
export async function loadArray(
  loader: KTX2Loader,
  url: string,
): Promise<CompressedArrayTexture | DataArrayTexture> {
  const { texture, levels, layers } = await loadKtx2(loader, url, 'array');
  const { CompressedArrayTexture, DataArrayTexture, RGBAFormat } = await import('three');
  const [{ data, width, height }] = levels;
  // Only the compressed class uploads the smaller levels. The one plain format that WebGL lets it hold is RGBA.
  if ('isDataTexture' in texture && texture.format !== RGBAFormat)
    return like(texture, new DataArrayTexture(data, width, height, layers), 1);
  const format = texture.format as CompressedArrayTexture['format'];
  return like(texture, new CompressedArrayTexture(levels, width, height, layers, format), levels.length);
}

/** Level 0 of a volume. three.js uploads no other, and would sample the rest as black. */
export async function loadVolume(loader: KTX2Loader, url: string): Promise<Data3DTexture> {
  const { texture, levels, depth } = await loadKtx2(loader, url, 'volume');
  const { Data3DTexture } = await import('three');
  const [{ data, width, height }] = levels;
  return like(texture, new Data3DTexture(data, width, height, depth), 1);
}
