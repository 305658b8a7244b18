import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { showProgress } from '../../cli/verify/progress.ts';
import { useService } from '../routes/service.ts';
import { workspace } from './built-cli.ts';

const service = await useService();
const DEPTHS = Uint8Array.of(1, 2, 9, 4, 5);
const HIZ = 'verify --op hiz --depth standard --raw-format r8unorm --raw-width 5 --raw-height 1';

test('verify exits 0 on a pass, and 1 on a failure with the texel, the remedy and a picture', async () => {
  const { run, read } = workspace({ 'depth.bin': DEPTHS, 'theirs.bin': Uint8Array.of(...DEPTHS, 9, 10, 10) });
  const own = await run(`${HIZ} depth.bin --backend cpu --json`);
  expect([own.status, JSON.parse(own.stdout)]).toMatchObject([0, { status: 'pass', op: 'hiz' }]);

  const { status, stdout } = await run(`${HIZ} --candidate theirs.bin --difference diff.png --junit out.xml`);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^ +1 +2×1 +2 +1 +1 code +0.5 codes$/m);
  expect(read('out.xml').toString()).toMatch(/name="theirs.bin".*<failure message="wrong at 1 texel/);
  expect(stdout).toContain('level 1, layer 0, (1, 0): expected [9], got [10]');
  expect(stdout).toContain('it would pass with --match conservative');
  expect(read('diff.png').toString('latin1', 1, 4)).toBe('PNG');
});

test.each([
  ['verify', /nothing to verify/],
  ['verify a.png --depth standard', /mips has no option "depth"/],
  ['verify a.png --difference a.png', /would be overwritten/],
  ['verify a.png b.png --candidate c.ktx2', /2 inputs, and --candidate is for one/],
  ['verify --suite --html a.html', /give the earlier one as --baseline/],
  ['verify --suite --from-report a.json --quick', /leave out --quick/],
  ['verify a.png --verify=most', /use true, false or full/],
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

test('two stored reports become one page, with nothing run', async () => {
  const { run, read, path } = workspace();
  await run(
    'verify --suite --backend cpu --filter mips/rgba32float/area/67x45/random --pictures --report a.json',
  );
  const report = JSON.parse(read('a.json').toString());
  Object.assign(report.cases[0], { status: 'fail', message: 'wrong <here>' });
  writeFileSync(path('b.json'), JSON.stringify(report));
  expect((await run('verify --suite --baseline a.json --from-report b.json --html out.html')).status).toBe(1);
  const html = read('out.html').toString();
  expect(html).toContain('1 case passed before and fails now');
  expect(html).toContain('wrong &#60;here&#62;');
  expect(html.split(`src="data:image/png;base64,${report.cases[0].difference.png}"`)).toHaveLength(3);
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

describe('several inputs', () => {
  const files = { 'a.bin': Uint8Array.of(1), 'b.bin': Uint8Array.of(2), 'long.bin': Uint8Array.of(1, 2) };
  const raw = '--raw-format r8unorm --raw-width 1 --raw-height 1';

  test('are one job where it joins them', async () => {
    const { stdout } = await workspace(files).run(
      `verify a.bin b.bin ${raw} --backend reference --op atlas --json`,
    );
    expect(JSON.parse(stdout)).toMatchObject({ op: 'atlas', status: 'not-independent' });
  });

  test('are otherwise verified one by one, past one that cannot be read, and each is a JUnit case', async () => {
    const { run, read } = workspace(files);
    const { status, stdout } = await run(
      `verify a.bin long.bin b.bin ${raw} --backend cpu --json --junit out.xml`,
    );
    expect(status).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject({
      status: 'fail',
      files: [{ inputs: ['a.bin'], status: 'pass' }, { error: {} }, { inputs: ['b.bin'], status: 'pass' }],
    });
    expect(read('out.xml').toString()).toMatch(
      /tests="3" failures="0" errors="1".*name="long.bin".*?><error /s,
    );
  });
});

test('--server verifies there, on files and in the suite', async () => {
  const { run, read } = workspace({ 'depth.bin': DEPTHS, 'theirs.bin': Uint8Array.of(...DEPTHS, 9, 10, 10) });
  const { status, stdout } = await run(
    `${HIZ} --candidate theirs.bin --difference diff.png --server ${service.url}`,
  );
  expect([status, stdout]).toEqual([1, expect.stringContaining('expected [9], got [10]')]);
  expect(read('diff.png').toString('latin1', 1, 4)).toBe('PNG');
  const suite = await run(`verify --suite --quick --backend cpu --filter update/ --server ${service.url}`);
  expect(suite.stdout).toContain('1 of 1 cases passed');
  const metrics = await (await fetch(`${service.url}/metrics`)).text();
  expect(metrics).toMatch(/^texkiln_verif\w+\{.*"fail".*\} 1$/m);
});
