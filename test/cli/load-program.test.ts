import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codeCachePath, programScript } from '../../cli/load-program.ts';
import { builtFile } from '../../engine/runtime/built-file.ts';
import { workspace } from './built-cli.ts';

test("V8 accepts the build's code cache", () => {
  const program = builtFile('program.cjs');
  const source = readFileSync(program);
  const cache = readFileSync(codeCachePath(program, source));
  expect(programScript(program, source, cache).cachedDataRejected).toBe(false);
});

test('a program that was patched to the same length runs as patched', () => {
  const { path, read } = workspace();
  for (const name of ['texkiln.cjs', 'program.cjs', 'code-cache'])
    cpSync(builtFile('program.cjs').replace(/program.cjs$/, name), path(name), { recursive: true });
  writeFileSync(path('program.cjs'), read('program.cjs').toString().replace('Turn images', 'Turn IMAGES'));
  const help = execFileSync(process.execPath, [path('texkiln.cjs'), '--help'], {
    env: { NODE_PATH: 'node_modules' },
    encoding: 'utf8',
  });
  expect(help).toContain('Turn IMAGES');
});
