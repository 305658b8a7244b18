import type { Warning } from './errors.ts';
import type { FormatName } from './formats.ts';
import type { Revision } from './revisions.ts';
import type { TextureHeader } from './texture.ts';

/**
 * What a file's header says, read without decoding its texels.
 *
 * `format` is the one that holds the stored values unchanged. A picture's 8-bit values are `rgba8unorm`
 * whatever its tags say, since the job's `role` decides what they mean. Missing colour channels are copies
 * of grey and missing alpha is opaque, except that one-channel 16-bit and float files stay one-channel.
 */
export interface SourceInfo extends TextureHeader {
  /** `png`, `jpeg`, `ktx2`, … */
  fileType: string;
  /** The file holds these blocks. `format` is what they decode to. */
  blocks?: FormatName;
  /** What the file holds, where that is neither `format` nor `blocks`: a layout such as `R5G6B5`. */
  storedFormat?: string;
  supercompression?: 'zstd' | 'zlib' | 'basis-lz';
  /** Of a KTX2 or DDS file: the bytes that each level takes in it. */
  levelBytes?: number[];
  /** The file names its GPU format (KTX2, raw, most DDS), unlike a picture, which only has a bit depth. */
  declaresFormat: boolean;
  /** False when the file stores no alpha and the decoder supplies an opaque one. */
  hasAlpha: boolean;
  /** A picture that stores one colour channel, which `format` may repeat in R, G and B. */
  grey?: boolean;
  /** What the file's tags say about the transfer function, where they say anything. */
  taggedTransfer?: 'srgb' | 'linear' | 'other';
  /** The embedded ICC profile. It has not been applied. */
  icc?: Uint8Array;
  /** The `texkiln.recipe` metadata of a KTX2 file: JSON that has not been checked. */
  recipe?: string;
  /** What a DDS file that texkiln wrote keeps of its recipe's options: `role` and `normalRange`. */
  markedOptions?: Record<string, unknown>;
  /** The picture is marked as a strip of faces in OpenEXR's own order. */
  openExrCube?: boolean;
  /** EXIF orientation, 1 to 8. It has not been applied. */
  orientation: number;
  warnings: Warning[];
  /** The corrections that change how this file is read, with the options that the reader was given. */
  revisions?: Revision[];
}
