// Options are checked by hand here, because the service's schemas would bring zod into a browser's bundle.

import { refuse } from '../../core/errors.ts';

/** `known` has every option, with its choices where it has any. */
export function checkOptions<Options extends object>(
  options: Options,
  known: Record<keyof Options, readonly unknown[] | undefined>,
): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(known, name)) refuse(`${name} is not an option; use ${Object.keys(known).join(', ')}`);
    const choices = known[name as keyof Options];
    if (choices && value !== undefined && !choices.includes(value))
      refuse(`${name} cannot be ${JSON.stringify(value)}; use ${choices.join(', ')}`);
  }
}

export function checkInteger(name: string, value: number | undefined, least: number, most: number): number {
  if (value !== undefined && Number.isInteger(value) && value >= least && value <= most) return value;
  return refuse(`${name} is ${value}; use a whole number from ${least} to ${most}`);
}
