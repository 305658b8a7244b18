#!/usr/bin/env node
// The command's entry. It is bundled apart from the program, and each branch loads only what it needs.

import { join } from 'node:path';

const PROGRAM = join(import.meta.dirname, 'program.cjs');

async function main([command, ...args]: string[]): Promise<void> {
  if (command === 'build' && (await import('./idle-build.ts')).answerIdleBuild(PROGRAM, args)) return;
  (await import('./load-program.ts')).loadProgram(PROGRAM);
}

void main(process.argv.slice(2));
