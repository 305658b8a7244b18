import { TexkilnError } from './errors.ts';
import { textureBytes, type TextureHeader } from './texture.ts';

export interface Limits {
  /** Texels a side. */
  maxSize: number;
  /** Layers of an array, and slices of a volume. */
  maxLayers: number;
  /** Bytes of all the files of one job. */
  maxUploadBytes: number;
  /** Bytes of decoded texels of one job, and of the texels that it makes. */
  maxDecodedBytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxSize: 16384,
  maxLayers: 2048,
  maxUploadBytes: 2 ** 31,
  maxDecodedBytes: 2 ** 31,
};

/** The environment variable that sets each limit for the CLI and the service. */
export const LIMIT_VARIABLES: Record<keyof Limits, string> = {
  maxSize: 'TEXKILN_MAX_SIZE',
  maxLayers: 'TEXKILN_MAX_LAYERS',
  maxUploadBytes: 'TEXKILN_MAX_UPLOAD_BYTES',
  maxDecodedBytes: 'TEXKILN_MAX_DECODED_BYTES',
};

/** `maxSize` cannot be raised past this: two 15-bit weights and a 32-bit value fill a signed 64-bit sum. */
export const LARGEST_SIZE = 32768;

export function checkLimit(limits: Limits, name: keyof Limits, what: string, value: number): void {
  if (value <= limits[name]) return;
  throw new TexkilnError(
    'over-limit',
    `${what} ${value} is over the limit of ${limits[name]}; raise ${LIMIT_VARIABLES[name]} ` +
      `(limits.${name} in the library)`,
  );
}

export function checkTextureLimits(limits: Limits, header: TextureHeader): void {
  checkLimit(limits, 'maxSize', 'width', header.width);
  checkLimit(limits, 'maxSize', 'height', header.height);
  checkLimit(limits, 'maxSize', 'depth', header.depth ?? 1);
  checkLimit(limits, 'maxLayers', 'depth', header.depth ?? 1);
  checkLimit(limits, 'maxLayers', 'layer count', header.layers);
  checkLimit(limits, 'maxDecodedBytes', 'texel byte count', textureBytes(header));
}
