import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { showProgress } from '../../cli/verify-progress.ts';
import { workspace } from './built-cli.ts';

const DEPTHS = Uint8Array.of(1, 2, 9, 4, 5);
const HIZ = 'verify --op hiz --depth standard --raw-format r8unorm --raw-width 5 --raw-height 1';

test('verify exits 0 on a pass, and 1 on a failure with the texel, the remedy and a picture', async () => {
  const { run, read } = workspace({ 'depth.bin': DEPTHS, 'theirs.bin': Uint8Array.of(...DEPTHS, 9, 10, 10) });
  const own = await run(`${HIZ} depth.bin --backend cpu --json`);
  expect([own.status, JSON.parse(own.stdout)]).toMatchObject([0, { status: 'pass', op: 'hiz' }]);

  const { status, stdout } = await run(`${HIZ} --candidate theirs.bin --difference diff.png`);
  expect(status).toBe(1);
  expect(stdout).toContain('level 1, layer 0, (1, 0): expected [9], got [10]');
  expect(stdout).toContain('it would pass with --match conservative');
  expect(read('diff.png').toString('latin1', 1, 4)).toBe('PNG');
});

test.each([
  ['verify', /nothing to verify/],
  ['verify a.png --depth standard', /mips has no option "depth"/],
  ['verify a.png --difference a.png', /would be overwritten/],
  ['verify a.png --quick', /goes with --suite/],
  ['verify --suite --levels 2', /leave out --levels/],
])('%s is a usage error', async (line, message) => {
  expect(await workspace().run(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test('the suite writes its reports, and a strict baseline fails on other bytes', async () => {
  const { run, read, path } = workspace();
  const suite = 'verify --suite --backend cpu --filter mips/r8unorm/area/3x5';
  expect((await run(`${suite} --report old.json --junit old.xml`)).status).toBe(0);
  expect(read('old.xml').toString()).toContain('tests="3" failures="0"');
  const report = JSON.parse(read('old.json').toString());
  expect(report).toMatchObject({ reportVersion: 1, status: 'pass', counts: { pass: 3 } });

  report.cases[0].digest = report.cases[1].digest;
  writeFileSync(path('old.json'), JSON.stringify(report));
  const { status, stdout } = await run(`${suite} --baseline old.json --strict`);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^other bytes: mips\/r8unorm\/area\/3x5\/random\n.*0 changed status and 1 changed bytes/,
  );
});

test('progress is a bar on a terminal, and plain lines in CI', () => {
  const shown = (env) => {
    let text = '';
    showProgress({ isTTY: true, write: (more) => (text += more) }, env)(
      { name: 'a', status: 'pass', seconds: 0 },
      1,
      2,
    );
    return text;
  };
  expect(shown({})).toContain('[###############---------------] 1/2 cases');
  expect(shown({ CI: 'true' })).toBe('1/2 cases, 0 failed\n');
});

test('verify takes several inputs where the job joins them, and only there', async () => {
  const { run } = workspace({ 'a.bin': Uint8Array.of(1), 'b.bin': Uint8Array.of(2) });
  const line = 'verify a.bin b.bin --raw-format r8unorm --raw-width 1 --raw-height 1 --backend reference';
  expect((await run(`${line} --op atlas --json`)).stdout).toContain('"not-independent"');
  expect(await run(`${line} --array=false`)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/2 inputs/),
  });
});
