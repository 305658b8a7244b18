#!/usr/bin/env node
import { CommanderError } from 'commander';
import { OPERATION_NAMES } from '../core/job.ts';
import { VERSION } from '../core/version.ts';
import { addDoctorCommand } from './doctor.ts';
import { reportFailure } from './failures.ts';
import { addInfoCommand } from './info.ts';
import { outliveReaders } from './messages.ts';
import { addOperationCommand } from './operation.ts';
import { addServeCommand } from './serve.ts';
import { StrictCommand } from './strict-command.ts';
import { addVerifyCommand } from './verify.ts';
import { addBuildCommand } from './build.ts';
import { addGltfCommand } from './gltf.ts';

const program = new StrictCommand('texkiln')
  .description('Turn images into GPU-ready textures.')
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'texkiln:')) })
  .exitOverride();

for (const op of OPERATION_NAMES) addOperationCommand(program, op);
addVerifyCommand(program);
addBuildCommand(program);
addGltfCommand(program);
addInfoCommand(program);
addDoctorCommand(program);
addServeCommand(program);

outliveReaders();
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else reportFailure(error);
}
