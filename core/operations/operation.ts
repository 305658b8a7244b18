import type * as z from 'zod';
import type { Option } from '../option-types.ts';

/** A file that a job may be given beside its inputs: a multipart part, or a path on the command line. */
export interface Part {
  description: string;
  /** It is read as an image, and becomes one more source. */
  image?: boolean;
}

/** An operation's one declaration. Routes, flags, OpenAPI and the option reference derive from it. */
export interface Operation {
  /** One line of help. */
  summary: string;
  options: Record<string, Option<unknown>>;
  /** A part may share an option's name, and then stands in for it. */
  parts?: Record<string, Part>;
}

/** The values of a group of options, each of them optional. */
export type Values<Options extends Operation['options']> = {
  [Name in keyof Options]?: z.output<Options[Name]>;
};
