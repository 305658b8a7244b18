import type { FailOnOptions, Metadata } from 'sharp';
import type { SourceInfo } from '../../core/source.ts';
import type { Image, Size } from '../../core/texture.ts';
import type { PlainPng, ReadOptions } from '../codec.ts';

/** The codes of black and white, at the file's own depth. */
export interface CodeRange {
  black: number;
  white: number;
}

/** Changes to a copy of a file, so that sharp returns the stored values. */
export interface Edits {
  patches?: { offset: number; bytes: ArrayLike<number> }[];
  appended?: Uint8Array;
}

/** What a file says that sharp does not report, or gets wrong. */
export interface PictureTags extends Edits {
  /** The size that the header claims, where sharp would call an absurd one corrupt. */
  size?: Size;
  /** All that sharp would say of the file, where the header is so plain that it need not be loaded to ask. */
  metadata?: Metadata;
  plainPng?: PlainPng;
  transfer?: SourceInfo['taggedTransfer'];
  /** Where tags other than a profile give a space that is neither sRGB nor linear sRGB. */
  space?: SourceInfo['space'];
  /** The tags say sRGB or linear sRGB, and that holds whatever the embedded profile says. */
  outranksProfile?: boolean;
  /** Of R, G, B and A, where the channel is to be stretched to the full range. */
  ranges?: (CodeRange | undefined)[];
  /** Converts, in place, colour that sharp returns as if it were RGB. */
  toRgb?: (image: Image) => Promise<void>;
  /** Other edits of the file, after which each colour channel, and then any alpha, is a grey page. */
  planes?: Edits & { count: number };
  /** Which of the channels after the colour is alpha, from 0. */
  alphaIndex?: number;
  premultiplied?: boolean;
  animated?: boolean;
  halfFloat?: boolean;
  /** Replaces the file type's own setting. */
  failOn?: FailOnOptions;
  warnings?: SourceInfo['warnings'];
  revisions?: SourceInfo['revisions'];
}

/** Lists add up. */
export function joinTags(...parts: (PictureTags | false)[]): PictureTags {
  const given = parts.filter((part) => part !== false);
  return {
    ...given.reduce((all, part) => Object.assign(all, part), {}),
    patches: given.flatMap(({ patches = [] }) => patches),
    warnings: given.flatMap(({ warnings = [] }) => warnings),
    revisions: given.flatMap(({ revisions = [] }) => revisions),
  };
}

/** A file type that sharp decodes. */
export interface PictureType {
  name: string;
  /** The name in messages. */
  label: string;
  /** The least serious complaint of the decoder that means damaged texels. */
  failOn: FailOnOptions;
  /** Lifts the decoder's own memory caps, where they refuse ordinary files. Our limits still hold. */
  unlimited: boolean;
  recognises(bytes: Uint8Array): boolean;
  /** Reading past the end throws a `RangeError`, which is reported as a truncated file. */
  readTags(bytes: Uint8Array, options: ReadOptions): PictureTags;
  /** Refuses a file that sharp would give at another size than its header's. */
  checkSize?(found: Size, tags: PictureTags): void;
  /** Refuses profiles and text that inflate too far. The header is sound by now. */
  checkNotes?(bytes: Uint8Array): Promise<void>;
  /** Refuses texels that inflate far past what the header needs, before sharp is given them. */
  checkTexels?(bytes: Uint8Array): Promise<void>;
}
