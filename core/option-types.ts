// The kinds of option. Each accepts its typed value and the text that a query string or a flag gives.

import * as z from 'zod';
import { FORMAT_CHOICES, FORMATS, type FormatName } from './formats.ts';
import { nearestName } from './nearest-name.ts';

export type Option<T> = z.ZodOptional<z.ZodType<T>>;

/** Help text, and the default in words: most defaults depend on the input, so the planner applies them. */
export interface OptionHelp {
  description: string;
  defaultText?: string;
}

export function option<T>(
  schema: z.ZodType<T>,
  fromText: (text: string) => unknown,
  help: OptionHelp,
): Option<T> {
  const coerce = (value: unknown): unknown => (typeof value === 'string' ? fromText(value.trim()) : value);
  const coerced: z.ZodType<T> = z.preprocess(coerce, schema);
  return coerced.optional().meta({ ...help });
}

export function choice<const T extends string>(
  values: readonly T[],
  help: OptionHelp,
  aliases: Record<string, NoInfer<T>> = {},
): Option<T> {
  const error = ({ input }: { input?: unknown }): string => {
    const list = `use one of ${values.join(', ')}`;
    const nearest = values.length > 8 ? nearestName(String(input), values) : undefined;
    return nearest ? `did you mean ${nearest}? Otherwise ${list}` : list;
  };
  const known = new Map(Object.entries(aliases));
  const fromText = (text: string): string => known.get(text.toLowerCase()) ?? text.toLowerCase();
  return option(z.enum(values, { error }) as z.ZodType<T>, fromText, help);
}

const FLAG_WORDS = new Map([
  ['', true],
  ['true', true],
  ['1', true],
  ['false', false],
  ['0', false],
]);

export function flag(help: OptionHelp): Option<boolean> {
  const fromText = (text: string): unknown => FLAG_WORDS.get(text.toLowerCase()) ?? text;
  return option(z.boolean({ error: 'use true or false' }), fromText, help);
}

function decimal(text: string): unknown {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
}

export function integer(min: number, max: number, help: OptionHelp): Option<number> {
  const error = `use a whole number from ${min} to ${max}`;
  return option(z.int({ error }).min(min, { error }).max(max, { error }), decimal, help);
}

/** Vulkan's names for the formats, with and without their prefix. */
export function vulkanAliases<Name extends FormatName>(formats: Name[]): Record<string, Name> {
  return Object.fromEntries(
    formats.flatMap((name) =>
      ['', 'vk_format_'].map((prefix) => [prefix + FORMATS[name].vkName.toLowerCase(), name]),
    ),
  );
}

export function formatOption(help: OptionHelp): Option<FormatName> {
  return choice(FORMAT_CHOICES, help, vulkanAliases(FORMAT_CHOICES));
}

export function number(min: number, max: number, help: OptionHelp): Option<number> {
  const error = `use a number from ${min} to ${max}`;
  return option(z.number({ error }).min(min, { error }).max(max, { error }), decimal, help);
}

/** Text of a fixed form, in any case. `examples` completes "use …". */
export function pattern(form: RegExp, examples: string, help: OptionHelp): Option<string> {
  const error = `use ${examples}`;
  return option(
    z.string({ error }).regex(form, { error }),
    (text) => text.toLowerCase().replaceAll(/\s/g, ''),
    help,
  );
}

/** Names, as a list or separated by commas. */
export function names(most: number, help: OptionHelp): Option<string[]> {
  const error = `use 1 to ${most} names, separated by commas`;
  const schema = z
    .array(z.string({ error }).min(1, { error }), { error })
    .min(1, { error })
    .max(most, { error });
  return option(schema, (text) => text.split(',').map((name) => name.trim()), help);
}
