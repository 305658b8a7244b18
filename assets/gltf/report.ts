import type { Warning } from '../../core/errors.ts';
import type { Report } from '../../core/report.ts';

export interface TextureBytes {
  fileBytes: number;
  /** With all levels. A picture is uploaded as RGBA8. */
  gpuBytes: number;
}

export interface BeforeAndAfter<Value> {
  before: Value;
  after: Value;
}

/** A compressed image: the report of its job, and its place in the model. */
export interface ImageReport extends Report {
  /** The input's image. */
  source: number;
  /** The output's image. */
  image: number;
  slots: string[];
  byteLength: number;
}

export interface KeptImage {
  image: number;
  /** The texture that the reason is about, if the image has one. */
  texture?: number;
  reason: string;
}

export interface GltfReport {
  images: (ImageReport & BeforeAndAfter<TextureBytes>)[];
  /** The images that were not compressed. */
  kept: KeptImage[];
  /** Of `images`. A source that was made twice counts once in `before`. */
  totals: BeforeAndAfter<TextureBytes>;
  /** The bytes of all the model's files. */
  download: BeforeAndAfter<number>;
  warnings: Warning[];
}

/** A .glb file. */
export interface GltfResult {
  readonly report: GltfReport;
  readonly contentType: string;
  readonly byteLength: number;
  /** The file in pieces of at most 1 MiB, for a stream or `writeFile`. Nothing is copied. */
  chunks(): Iterable<Uint8Array>;
  /** The whole file, as a copy. */
  bytes(): Uint8Array<ArrayBuffer>;
}
