// A job's options as the command line spells them.

import * as z from 'zod';
import type { Operation } from '../core/operations/operation.ts';
import type { OptionHelp } from '../core/option-types.ts';

export interface Flag extends OptionHelp {
  /** The option's name in a job: `oddSizes`. */
  name: string;
  /** `--odd-sizes` */
  long: string;
  isSwitch: boolean;
  choices: string[];
  /** `1 to 16`, for a bounded number. */
  range?: string;
}

export function longName(name: string): string {
  return `--${name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function flagsOf({ options }: Operation): Flag[] {
  return Object.entries(options).map(([name, option]) => {
    const schema = z.toJSONSchema(option, { unrepresentable: 'any' });
    const { description, defaultText } = schema as typeof schema & OptionHelp;
    const bounded = schema.minimum !== undefined && schema.maximum !== undefined;
    return {
      name,
      long: longName(name),
      description,
      defaultText,
      isSwitch: schema.type === 'boolean' || (schema.enum?.includes(true) ?? false),
      choices: schema.enum?.map(String) ?? [],
      range: bounded ? `${schema.minimum} to ${schema.maximum}` : undefined,
    };
  });
}

/**
 * Rewrites the engine's `role=data` as `--role data`, and `oddSizes` as `--odd-sizes`. A one-word name may
 * be plain English (`alpha`), so it counts only before `=` or as the subject of a refusal.
 */
export function inFlagTerms(message: string, { options }: Operation): string {
  const words = /(?<![\w"./\\-])([a-z]\w*)(?:=(true\b|false\b)?|(?![\w"/\\-]|\.\w))/g;
  return message.replaceAll(words, (match: string, name: string, state: string | undefined, at: number) => {
    if (!Object.hasOwn(options, name)) return match;
    if (state) return state === 'true' ? longName(name) : `${longName(name)}=false`;
    if (match !== name) return `${longName(name)} `;
    const isSubject = at === 0 && /^ (cannot|has no effect|\d+)\b/.test(message.slice(name.length));
    return isSubject || /[A-Z]/.test(name) ? longName(name) : name;
  });
}
