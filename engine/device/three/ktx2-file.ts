// A KTX2 file as three.js's KTX2Loader decodes it, with what the loader does not tell: its shape and its recipe.

import type { Texture, TypedArray } from 'three';
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { TexkilnError } from '../../../core/errors.ts';

/** All the faces, layers or slices of one level, one after the other. */
export interface Level {
  data: TypedArray;
  width: number;
  height: number;
}

export interface Ktx2File {
  texture: Texture;
  /** Of all but a compressed cube, whose faces have their own. */
  levels: Level[];
  levelCount: number;
  layers: number;
  depth: number;
  /** Its key/value data as text. */
  metadata: string;
}

const SHAPES = {
  cube: { noun: 'a cube', remedy: 'load it with loadSky or loadEnvironment' },
  array: { noun: 'an array', remedy: 'load it with loadArray' },
  volume: { noun: 'a volume', remedy: 'load it with loadVolume' },
  image: {
    noun: 'one 2D image',
    remedy: 'load it with KTX2Loader, or make it again with envmap, array or volume',
  },
  cubes: { noun: 'an array of cubes', remedy: 'three.js has none, so make a file for each cube' },
};

type Shape = keyof typeof SHAPES;

// Bytes 1 to 4 of the identifier, and where the header's fields lie.
const KTX = 0x2058544b;
const FIELDS = { depth: 28, layers: 32, faces: 36, levels: 40, metadata: 56, metadataBytes: 60, end: 80 };

export function refuseFile(url: string, problem: string): never {
  throw new TexkilnError('bad-request', `${url} ${problem}`);
}

function shapeOf(faces: number, layers: number, depth: number): Shape {
  if (faces === 6) return layers > 1 ? 'cubes' : 'cube';
  if (depth > 0) return 'volume';
  return layers > 0 ? 'array' : 'image';
}

/** As the loader itself would fetch it. */
async function fetchFile(loader: KTX2Loader, url: string): Promise<ArrayBuffer> {
  const { FileLoader } = await import('three');
  const files = new FileLoader(loader.manager)
    .setPath(loader.path)
    .setRequestHeader(loader.requestHeader)
    .setWithCredentials(loader.withCredentials)
    .setResponseType('arraybuffer');
  return (await files.loadAsync(url)) as ArrayBuffer;
}

export async function loadKtx2(loader: KTX2Loader, url: string, wanted: Shape): Promise<Ktx2File> {
  const buffer = await fetchFile(loader, url);
  const field = (offset: number): number => new DataView(buffer).getUint32(offset, true);
  if (buffer.byteLength < FIELDS.end || field(1) !== KTX)
    refuseFile(url, 'is not a KTX2 file; check the URL, and that texkiln wrote it with container=ktx2');
  const [layers, depth, levelCount] = [FIELDS.layers, FIELDS.depth, FIELDS.levels].map(field);
  const shape = shapeOf(field(FIELDS.faces), layers, depth);
  if (shape !== wanted)
    refuseFile(url, `holds ${SHAPES[shape].noun}, not ${SHAPES[wanted].noun}; ${SHAPES[shape].remedy}`);
  const start = field(FIELDS.metadata);
  const metadata = new TextDecoder().decode(buffer.slice(start, start + field(FIELDS.metadataBytes)));

  // The loader takes the buffer for a worker. A copy leaves the one in three.js's cache whole.
  const texture = await new Promise<Texture>((resolve, reject) =>
    loader.parse(buffer.slice(0), resolve, reject),
  );
  return { texture, levels: texture.mipmaps as Level[], levelCount, layers, depth, metadata };
}
