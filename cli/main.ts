#!/usr/bin/env node
import { CommanderError } from 'commander';
import { VERSION } from '../core/version.ts';
import { addCommands } from './commands.ts';
import { reportFailure } from './failures.ts';
import { outliveReaders } from './messages.ts';
import { StrictCommand } from './strict-command.ts';

const program = new StrictCommand('texkiln')
  .description('Turn images into GPU-ready textures.')
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'texkiln:')) })
  .exitOverride();

await addCommands(program, process.argv[2]);
outliveReaders();
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else reportFailure(error);
}
