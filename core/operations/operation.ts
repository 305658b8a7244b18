import type * as z from 'zod';
import type { ContainerName } from '../containers.ts';
import type { Option } from '../option-types.ts';

/** A file that a job may be given beside its inputs: a multipart part, or a path on the command line. */
export interface Part {
  description: string;
  /** It is read as an image, and becomes one more source. */
  image?: boolean;
}

/** How an operation differs from one that makes a texture of each input. The code that all operations share reads these. */
export interface Traits {
  /** Its result is JSON: always, or for the jobs that pass this test. */
  givesJson?: true | ((job: Record<string, unknown>) => boolean);
  defaultContainer?: ContainerName;
  /** It makes its result from its options alone, and refuses an input. */
  takesNoInput?: boolean;
  /** Several inputs make one result, without `array` or `cube`. */
  joinsInputs?: boolean;
  /** It reads a cube's six faces at once. Its result is opaque light, whatever `role` says of its input. */
  readsSkies?: boolean;
  /** It works on a volume, whose slices its steps hold one below the other. */
  takesVolumes?: boolean;
  /** Its result holds its inputs' names, so it changes when they are renamed. */
  namesInputs?: boolean;
  /** It converts from the input's profile whatever `icc` says, and takes every input as colour. */
  readsProfile?: boolean;
  /** Its planner acts on `icc=convert` itself. Any other gets its input in sRGB already. */
  convertsProfile?: boolean;
  /** It measures values and does not keep a picture: they are data even after `icc=convert`, and no alpha is lost. */
  measures?: boolean;
  /** How it always takes its input, so that a reader does not warn of what it has no use for. */
  takesAs?: { role?: 'data'; alpha: 'independent' | 'opaque' };
  /** It keeps vectors at unit length, so in a pipeline it takes `role=normal` from the step before. */
  keepsNormals?: boolean;
  /** A fourth channel of its result has values even where the input has no alpha. */
  fillsAlpha?: boolean;
  /** `target` shapes its texels, in any container. */
  orientsForTarget?: boolean;
  /** Its result has the layers of a part, so `array` does nothing to it. */
  keepsLayers?: boolean;
  /** `array` gives its JSON the form of a list. */
  listsArrays?: boolean;
  /** Why its result cannot be in a block format. It follows the name of the option. */
  refusesCompression?: string;
}

/** An operation's one declaration. Routes, flags, OpenAPI and the option reference derive from it. */
export interface Operation extends Traits {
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
