import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { manifest, png, project, settle } from '../assets/project.ts';
import { CLI } from './built-cli.ts';

/** Only the program looks at the pool's size, so this shows whether it was loaded. */
const SPY =
  "process.on('exit', () => require('fs').writeSync(3, String('UV_THREADPOOL_SIZE' in process.env)));";

function run({ path }, line, entry = CLI) {
  const { output, status } = spawnSync(process.execPath, ['-r', './spy.cjs', entry, ...line.split(' ')], {
    cwd: path('.'),
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [, stdout, stderr, loaded] = output;
  return {
    status,
    stdout: stdout.replace(/(?<=in |"seconds": )[\d.]+/, ''),
    stderr,
    loaded: loaded === 'true',
  };
}

test.each([
  [{}, 'build', ['build', 'build . --check --json']],
  [{ channels: 'R' }, 'build --verify --cache-dir c', ['build --cache-dir=c texkiln.json --verify']],
])('a second build of %j says what the program would, without it', async (options, first, lines) => {
  const space = project({
    'texkiln.json': manifest({ input: '*.png', ...options }),
    'a.png': png(1),
    'spy.cjs': SPY,
  });
  await settle();
  expect(run(space, first)).toMatchObject({ status: 0, loaded: true });
  for (const line of lines)
    expect(run(space, line)).toEqual({
      ...run(space, line, CLI.replace(/texkiln.cjs$/, 'program.cjs')),
      loaded: false,
    });
});

test('other flags and mistakes go to the program', async () => {
  const space = project({ 'texkiln.json': manifest({ input: '*.png' }), 'a.png': png(1), 'spy.cjs': SPY });
  await settle();
  run(space, 'build');
  for (const flags of ['--json --json', '--cache-dir=', '. .', 'missing'])
    expect(run(space, `build ${flags}`).status).toBe(2);
  expect(run(space, 'build --prune').stdout).toContain('pruned 0');
});
