#!/usr/bin/env node
import { availableParallelism, constants } from 'node:os';
import { CommanderError } from 'commander';
import { VERSION } from '../core/version.ts';
import { addCommands } from './commands.ts';
import { reportFailure } from './failures.ts';
import { outliveReaders, printError } from './messages.ts';
import { StrictCommand } from './strict-command.ts';

// Pictures are decoded on libuv's thread pool. Two more threads keep file access from waiting behind them.
process.env.UV_THREADPOOL_SIZE ??= String(availableParallelism() + 2);

const program = new StrictCommand('texkiln')
  .description('Turn images into GPU-ready textures.')
  .version(VERSION)
  .configureOutput({
    outputError: (text) =>
      printError(
        text
          .replace(/^error: /, '')
          .replace('\n(', ' (')
          .trimEnd(),
      ),
  })
  .exitOverride();

/** The kernel gives PID 1, such as a container's command, only the signals that it handles. */
function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

async function main(): Promise<void> {
  outliveReaders();
  // These two shut down in their own way.
  if (process.pid === 1 && !['serve', 'worker'].includes(process.argv[2])) exitOnSignals();
  await addCommands(program, process.argv[2]);
  await program.parseAsync();
}

main().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else reportFailure(error);
});
