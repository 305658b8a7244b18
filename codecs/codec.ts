import type { FormatName } from '../core/formats.ts';
import type { Limits } from '../core/limits.ts';
import type { Role } from '../core/operations/shared-options.ts';
import type { LevelInfo } from '../core/report.ts';
import type { SourceInfo } from '../core/source.ts';
import type { Image, Size, Texture } from '../core/texture.ts';

export type DepthFormatName =
  | 'depth16unorm'
  | 'depth24plus'
  | 'depth24plus-stencil8'
  | 'depth32float'
  | 'depth32float-stencil8';

/** Describes a file that has no header: one level, layer after layer, rows from the top. */
export interface RawLayout {
  format: FormatName | DepthFormatName;
  width: number;
  height: number;
  layers: number;
  /** Slices, where it is a volume. It then has one layer. */
  depth?: number;
  /** Bytes from the start of one row to the next. Rows are tight without it. */
  rowPitch?: number;
}

/** What a reader may be told beside the file's bytes. */
export interface ReadOptions {
  limits: Limits;
  raw?: RawLayout;
  /** The OpenEXR channels to read as R, G, B and A, by full name. */
  channels?: string[];
  /**
   * `apply`: the job converts from the embedded profile, so the reader applies one that no kernel can.
   * `replace`: the job names the colour space itself.
   */
  profile?: 'apply' | 'replace';
  /** ETC1S is to be copied. Its reader otherwise decodes it, since its images do not stand alone. */
  keepsEtc1s?: boolean;
  /** The job's options of these names, where it gives them. They settle what a file leaves in doubt. */
  role?: Role;
  inputAlpha?: 'straight' | 'premultiplied';
  alpha?: 'weighted' | 'independent' | 'opaque';
}

/** A PNG file whose scanlines hold its texels' samples in order, 1 or 2 bytes each. */
export interface PlainPng extends Size {
  channels: number;
  sampleBytes: number;
}

/** Gives the texels in the format of the file's `SourceInfo`, or nothing if the file is damaged or odd. */
export type PngDecoder = (bytes: Uint8Array, layout: PlainPng) => Promise<Uint8Array | undefined>;

/** One family of input files. Every failure is a `TexkilnError` that names the cause and the remedy. */
export interface Reader {
  /** Decoding runs JavaScript or WASM for long, so the engine calls it on a worker thread. */
  blocking: boolean;
  recognises(bytes: Uint8Array): boolean;
  /** Decodes no texels, and allocates nothing in proportion to the sizes that it claims. */
  inspect(bytes: Uint8Array, options: ReadOptions): Promise<SourceInfo>;
  /**
   * Returns the `images` of a `Texture`, which are still blocks where `info` has `blocks`. The caller has checked `info`
   * against the limits, and may lend a quicker PNG decoder.
   */
  decode(
    bytes: Uint8Array,
    info: SourceInfo,
    options: ReadOptions,
    decodePng?: PngDecoder,
  ): Promise<Image[][]>;
}

/** A file as a list of pieces. Most are views of the texture's own levels, so nothing is assembled. */
export interface EncodedFile {
  pieces: Uint8Array[];
  /** Largest level first. */
  levels: LevelInfo[];
}

export interface WriteOptions {
  /** Text for the file's metadata, by key. */
  metadata: Record<string, string>;
  /** Supercompresses the layers of one level into one Zstandard frame, away from the event loop. */
  compress?: (layers: Uint8Array[]) => Promise<Uint8Array>;
  /** Some texel of a UASTC texture is translucent, which tells a loader what to transcode it to. */
  hasAlpha?: boolean;
}

/** What the `writer.ts` of a container's folder exports as `writer`. It is given only what its row of the table holds. */
export interface Writer {
  /** Writing runs JavaScript for long, so the engine calls it on a worker thread, with no metadata. */
  blocking: boolean;
  write(texture: Texture, options: WriteOptions): Promise<EncodedFile>;
}
