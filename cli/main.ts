#!/usr/bin/env node
import { CommanderError } from 'commander';
import { VERSION } from '../core/version.ts';
import { reportFailure } from './failures.ts';
import { outliveReaders } from './messages.ts';
import { StrictCommand } from './strict-command.ts';

const program = new StrictCommand('texkiln')
  .description('Turn images into GPU-ready textures.')
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'texkiln:')) })
  .exitOverride();

// Loading the operations' schemas takes several times as long as a build with nothing to do.
if (process.argv[2] === 'build') (await import('./build.ts')).addBuildCommand(program);
else (await import('./commands.ts')).addCommands(program);

outliveReaders();
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else reportFailure(error);
}
