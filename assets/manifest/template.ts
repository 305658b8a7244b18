// Paths in which {dir}, {name}, {stem} and {ext} stand for parts of an input's path.

import { posix } from 'node:path';

export const PLACEHOLDERS = ['{dir}', '{name}', '{stem}', '{ext}', '{variant}'];

/** What the maps of a material set share: a name up to its last `_` or `-`. */
export function stemOf(name: string): string {
  return name.replace(/(?<=.)[-_][^-_]*$/, '');
}

export function withVariant(template: string, variant: string | undefined): string {
  return variant === undefined ? template : template.replaceAll('{variant}', variant);
}

/** The first brace or wildcard that a template cannot hold. */
export function strayPlaceholder(template: string): string | undefined {
  return template.match(/\{[^{}]*\}|[{}*]/g)?.find((found) => !PLACEHOLDERS.includes(found));
}

/** `below` is the input's path from the last folder that its glob spells out. */
export function fillTemplate(template: string, below: string): string {
  const { dir, name, ext } = posix.parse(below);
  const values: Record<string, string> = { dir, name, stem: stemOf(name), ext: ext.slice(1) };
  // An empty {dir} at the start must not leave a path from the root.
  const anchored = template.startsWith('{') ? `./${template}` : template;
  return posix.normalize(anchored.replaceAll(/\{(\w+)\}/g, (_, key: string) => values[key]));
}
