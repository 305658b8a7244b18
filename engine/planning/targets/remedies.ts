// What a target does about a fault: it chooses an option that the job left out, or tells the user which to give.

import { refuse } from '../../../core/errors.ts';
import type { TextureJob } from '../texture-job.ts';

/** One option and its value. */
export type Setting = Pick<TextureJob, 'format' | 'outputAlpha' | 'flipY'>;

/** Whether the target may choose this setting: the job leaves it out, and is no update, which keeps its chain's. */
export function isOpen(job: TextureJob, setting: Setting): boolean {
  const [name] = Object.keys(setting) as (keyof Setting)[];
  const last = job.steps?.at(-1) ?? job;
  return last.op !== 'update' && (last[name] ?? job[name]) === undefined;
}

/** An update cannot change how its chain was made. */
export function advice({ op }: TextureJob, setting: string, verb = 'give'): string {
  return `${op === 'update' ? 'make the chain again with' : verb} ${setting}`;
}

/** The options that limit the formats in which a job can write its result. */
export type Destination = Pick<TextureJob, 'container' | 'target' | 'encode'>;

/** A warning's remedy that takes another format, unless glTF rules that out. Of a pipeline's steps, only the last has `encode`. */
export function formatRemedy({ target, encode }: Destination, code: string, remedy: string): string {
  if (target !== 'gltf' || !encode) return remedy;
  return `KHR_texture_basisu has no format that avoids this, so give allow=${code} if that will do`;
}

export function cannotLoad({ target }: TextureJob, problem: string, remedy: string): never {
  refuse(`target=${target} cannot load ${problem}; ${remedy}`);
}
