import { parseOptions } from '../core/job.ts';
import { integer, number, type Option } from '../core/option-types.ts';

export type Environment = Record<string, string | undefined>;

/** The manual describes the settings, so they have no help text. */
export const NO_HELP = { description: '' };

/** Reads and checks environment variables. One that is unset gives undefined. */
export class Variables {
  /** The names that have been read, and so are settings. */
  readonly known = new Set<string>();
  readonly #env: Environment;

  constructor(env: Environment) {
    this.#env = env;
  }

  /** An empty variable counts as unset, as it does in a compose file. */
  text(name: string): string | undefined {
    this.known.add(name);
    return this.#env[name]?.trim() || undefined;
  }

  option<Value>(name: string, type: Option<Value>): Value | undefined {
    return parseOptions('the environment', { [name]: type }, { [name]: this.text(name) })[name];
  }

  integer(name: string, min: number, max = Number.MAX_SAFE_INTEGER): number | undefined {
    return this.option(name, integer(min, max, NO_HELP));
  }

  number(name: string, min: number, max: number): number | undefined {
    return this.option(name, number(min, max, NO_HELP));
  }
}
