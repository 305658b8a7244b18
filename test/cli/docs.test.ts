import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addCommands } from '../../cli/commands.ts';
import { StrictCommand } from '../../cli/strict-command.ts';
import { brokenLinks } from '../support/markdown.ts';

test('docs/cli.md lists every command', async () => {
  const program = new StrictCommand('texkiln');
  await addCommands(program, '--help');
  const page = readFileSync(new URL('../../docs/cli.md', import.meta.url), 'utf8');
  const names = program.commands.map((command) => command.name());
  expect(names).toContain('verify');
  expect(names.filter((name) => !page.includes(`| \`${name}\``))).toEqual([]);
});

test('every link in the README and docs/ leads to a file and a heading', () => {
  expect(brokenLinks()).toEqual([]);
});
