import type { z } from 'zod';
import type { Option } from '../option-types.ts';

/** An operation's one declaration. Routes, flags, OpenAPI and the option reference derive from it. */
export interface Operation {
  /** One line of help. */
  summary: string;
  options: Record<string, Option<unknown>>;
}

/** The values of a group of options, each of them optional. */
export type Values<Options extends Operation['options']> = {
  [Name in keyof Options]?: z.output<Options[Name]>;
};
