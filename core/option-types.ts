// The kinds of option. Each accepts its typed value and the text that a query string or a flag gives.

import * as z from 'zod';
import { adviceOnFormat, FORMAT_ALIASES, SHORT_NAMES, type ShortName } from './format-names.ts';
import { FORMAT_CHOICES, type FormatName } from './formats.ts';
import { didYouMean } from './nearest-name.ts';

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

/** `advise` words the refusal of a value, for a list that is too long to print. */
export function choice<const T extends string>(
  values: readonly T[],
  help: OptionHelp,
  aliases: Record<string, NoInfer<T>> = {},
  advise: (given: string) => string = () => `use one of ${values.join(', ')}`,
): Option<T> {
  const error = ({ input }: { input?: unknown }): string => advise(String(input));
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

/** A flag that also takes one word. */
export function flagOr<const T extends string>(word: T, help: OptionHelp): Option<boolean | T> {
  const fromText = (text: string): unknown => FLAG_WORDS.get(text.toLowerCase()) ?? text.toLowerCase();
  return option(z.literal([true, false, word], { error: `use true, false or ${word}` }), fromText, help);
}

function decimal(text: string): unknown {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
}

export function integer(min: number, max: number, help: OptionHelp): Option<number> {
  const error = `use a whole number from ${min} to ${max}`;
  return option(z.int({ error }).min(min, { error }).max(max, { error }), decimal, help);
}

/** The side of a square, which may also be written as a size is elsewhere: 64 or 64x64. */
export function side(max: number, help: OptionHelp): Option<number> {
  const error = `use a whole number from 1 to ${max}, the side of a square`;
  const fromText = (text: string): unknown => decimal(text.replace(/^(\d+)x\1$/i, '$1'));
  return option(z.int({ error }).min(1, { error }).max(max, { error }), fromText, help);
}

/** One of many formats. A wrong name gets the nearest one, which may be an alias, or is sent to the list. */
export function formatChoice<const T extends string>(
  values: readonly T[],
  help: OptionHelp,
  aliases: Record<string, NoInfer<T>>,
  advise?: (given: string) => string | undefined,
): Option<T> {
  const list = 'the command "texkiln formats" lists every name, and GET /v1/capabilities the full ones';
  return choice(
    values,
    help,
    aliases,
    (given) => advise?.(given) ?? didYouMean(given, [...values, ...Object.keys(aliases)], list),
  );
}

export function formatOption(help: OptionHelp): Option<FormatName | ShortName> {
  const values = [...FORMAT_CHOICES, ...(Object.keys(SHORT_NAMES) as ShortName[])];
  return formatChoice(values, help, FORMAT_ALIASES, adviceOnFormat);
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
export function names(least: number, most: number, help: OptionHelp): Option<string[]> {
  const error = `use ${least} to ${most} names, separated by commas`;
  const schema = z
    .array(z.string({ error }).min(1, { error }), { error })
    .min(least, { error })
    .max(most, { error });
  return option(schema, (text) => text.split(',').map((name) => name.trim()), help);
}
