// The file types that a result can have. Each has its writer in the folder of its name in codecs/.

import { FORMATS, type FormatName } from './formats.ts';

export interface Container {
  /** What the name of such a file may end in. */
  extensions: string[];
  mediaType: string;
  /** The formats that it holds, where that is not all of them. */
  formats?: FormatName[];
  /** The kind of format that a result gets if the container lacks its own. The last resort is the first of `formats`. */
  fallback?: 'unorm' | 'float';
  /** `chain`: each level is half the size of the one before. */
  levels: 'one' | 'chain' | 'any';
  layers: 'one' | 'any';
  /** It can mark a single layer as an array. */
  marksArray?: boolean;
  /** It may hold the bottom row first. */
  bottomUp?: boolean;
  /** It can be supercompressed with Zstandard. */
  zstd?: boolean;
  /** The writer compresses the texels, so the file is not made of views of the levels. */
  deflates?: boolean;
  /** What its colour is by definition, where it has no flag for that. */
  alpha?: 'straight' | 'premultiplied';
}

const TABLE = {
  ktx2: {
    extensions: ['ktx2'],
    mediaType: 'image/ktx2',
    levels: 'chain',
    layers: 'any',
    marksArray: true,
    bottomUp: true,
    zstd: true,
  },
  dds: {
    extensions: ['dds'],
    mediaType: 'image/vnd-ms.dds',
    formats: Object.values(FORMATS)
      .filter(({ codec = 'bc' }) => codec.startsWith('bc'))
      .map(({ name }) => name),
    levels: 'chain',
    layers: 'any',
  },
  raw: {
    extensions: ['raw', 'bin'],
    mediaType: 'application/octet-stream',
    levels: 'any',
    layers: 'any',
    bottomUp: true,
  },
  png: {
    extensions: ['png'],
    mediaType: 'image/png',
    formats: [
      'r8unorm',
      'rg8unorm',
      'rgba8unorm',
      'rgba8unorm-srgb',
      'bgra8unorm',
      'bgra8unorm-srgb',
      'r16unorm',
      'rg16unorm',
      'rgba16unorm',
    ],
    fallback: 'unorm',
    levels: 'one',
    layers: 'one',
    deflates: true,
    alpha: 'straight',
  },
  exr: {
    extensions: ['exr'],
    mediaType: 'image/x-exr',
    formats: [
      'r16float',
      'rg16float',
      'rgba16float',
      'r32float',
      'rg32float',
      'rgba32float',
      'r32uint',
      'rg32uint',
      'rgba32uint',
    ],
    fallback: 'float',
    levels: 'one',
    layers: 'one',
    deflates: true,
    alpha: 'premultiplied',
  },
} satisfies Record<string, Container>;

export type ContainerName = keyof typeof TABLE;

export const CONTAINERS: Record<ContainerName, Container> = TABLE;

export const DEFAULT_CONTAINER = 'ktx2';

/** The names of all containers, or of those that pass a test. */
export function containerNames(passes: (container: Container) => boolean = () => true): ContainerName[] {
  return (Object.keys(CONTAINERS) as ContainerName[]).filter((name) => passes(CONTAINERS[name]));
}

export function containerOf({ container = DEFAULT_CONTAINER }: { container?: unknown }): Container {
  return CONTAINERS[container as ContainerName];
}

export function holdsFormat({ formats }: Container, format: FormatName): boolean {
  return formats?.includes(format) ?? true;
}

export function holdsBlocks({ formats }: Container): boolean {
  return formats?.some((name) => FORMATS[name].codec) ?? true;
}
