// Gives a command the flags of an operation, and takes the paths of its parts back out of them.

import { Option } from 'commander';
import { homeOfOption } from '../core/job.ts';
import type { Operation } from '../core/operations/operation.ts';
import { type Flag, flagsOf, longName } from './flags.ts';
import type { StrictCommand } from './strict-command.ts';

/** A longer list would bury the rest of the help. A wrong value's error has all of it. */
const MAX_LISTED_CHOICES = 8;

function optionFor({ long, description, defaultText, isSwitch, choices, range }: Flag): Option {
  const values = choices.length > MAX_LISTED_CHOICES ? '' : (range ?? choices.join(', '));
  const notes = [values, defaultText && `default: ${defaultText}`].filter(Boolean).join('; ');
  const syntax = isSwitch ? long : `${long} <${range ? 'n' : 'value'}>`;
  return new Option(syntax, notes ? `${description} (${notes})` : description);
}

/** A flag that the command has already is left as it is. */
export function addFlags(command: StrictCommand, operation: Operation, { hidden = false } = {}): void {
  command.adviceOn = (flag) =>
    homeOfOption(flag.slice(2).replaceAll(/-(.)/g, (_, initial: string) => initial.toUpperCase()));
  const parts = Object.entries(operation.parts ?? {})
    .filter(([name]) => !(name in operation.options))
    .map(([name, { description }]) => new Option(`${longName(name)} <file>`, description));
  for (const option of [...parts, ...flagsOf(operation).map(optionFor)]) {
    if (command.options.some(({ long }) => long === option.long)) continue;
    command.addOption(option.hideHelp(hidden));
    if (option.isBoolean()) command.valuedSwitches.add(option);
  }
}

/** A part that shares an option's name is given by that flag, as a path: a value that ends in an extension. */
export function splitParts(
  { parts = {}, options }: Operation,
  given: Record<string, unknown>,
): [paths: Record<string, string>, options: Record<string, unknown>] {
  const paths: Record<string, string> = {};
  const rest: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    if (name in parts && typeof value === 'string' && (!(name in options) || /\.[a-z]\w+$/i.test(value)))
      paths[name] = value;
    else rest[name] = value;
  }
  return [paths, rest];
}
