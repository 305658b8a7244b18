import { expect, test } from 'vitest';
import { progressBar } from '../../cli/build/progress.ts';
import { sizeText } from '../../cli/build/text.ts';
import { manifest, png, project } from '../assets/project.ts';

test('init, build and check, with their lines and exit statuses', async () => {
  const { run, write, read, reds } = project({ 'a.png': png(5), 'bad.png': 'text' });
  expect((await run('init --preset tiny')).status).toBe(2);
  expect(await run('init')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /^Wrote texkiln.yaml. Images found: 2 color.*will take about 84 B, [\d.]+ times.*--preset/s,
    ),
    stderr: expect.stringContaining('this will fail: bad.png'),
  });
  const written = read('texkiln.yaml');
  expect(await run('init --out-dir other')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('exists'),
  });
  expect(read('texkiln.yaml')).toEqual(written);

  const { status, stdout, stderr } = await run('build');
  expect(status).toBe(1);
  expect(stdout).toMatch(/^\[\d\/2\] built build\/textures\/a.ktx2$/m);
  expect(stdout).toMatch(/^1 built, 1 failed in/m);
  expect(stderr).toMatch(/^texkiln: bad.png: /);
  expect(reds('build/textures/a.ktx2')).toEqual([5]);

  write('bad.png', png(6));
  const check = await run('build --check --json');
  expect(check.status).toBe(1);
  expect(JSON.parse(check.stdout)).toMatchObject({
    version: 1,
    ok: false,
    counts: { unchanged: 1, stale: 1 },
  });
});

test('a second build repeats its warnings, and refuses wrong flags as the first would', async () => {
  const { run } = project({ 'texkiln.json': manifest({ input: '*.png', channels: 'R' }), 'a.png': png(1) });
  const { stderr } = await run('build --verify --cache-dir c');
  expect(stderr).toContain('[no-effect]');
  expect(await run('build --cache-dir=c texkiln.json --verify')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /^total: 1 output, \d+ B, 84 B on the GPU\nsince the lock: no change\n1 unchanged in [\d.]+ s\n$/,
    ),
    stderr,
  });
  for (const flags of ['--json --json', '--cache-dir=', '. .', 'missing'])
    expect((await run(`build ${flags}`)).status, flags).toBe(2);
  expect((await run('build --cache-dir c --prune')).stdout).toContain('pruned 0');
});

test('a wrong setting is one usage error, not one for each file', async () => {
  const { run } = project({ 'texkiln.json': manifest({ input: '*.png' }), 'a.png': png(1), 'b.png': png(2) });
  const { status, stderr } = await run('build', { env: { TEXKILN_MEMORY_BUDGET: 'lots' } });
  expect(status).toBe(2);
  expect(stderr).toMatch(/^texkiln: TEXKILN_MEMORY_BUDGET cannot be "lots".*\n$/);
});

test('over a budget, the build exits 1 and lists the largest outputs, also in JUnit and Markdown', async () => {
  const { run, read } = project({
    'texkiln.json': JSON.stringify({
      version: 1,
      variants: { full: { budget: { gpuBytes: 400 } }, half: { size: 'half' }, bc: { format: 'bc1' } },
      jobs: [{ input: '*.png', output: '{variant}/{name}.ktx2' }],
    }),
    'a|b.png': png(1),
    'c.png': png(2, 8),
  });
  const over = await run('build --junit j.xml --summary s.md --variant full,bc --variant half');
  expect(over.status).toBe(1);
  expect(over.stderr).toMatch(
    /variant full takes 424 bytes on the GPU, 24 B over .*\n.* 340 B  full\/c.ktx2\n.* 84 B  full\/a\|b/,
  );
  expect(over.stdout).toMatch(/^bc: 2 outputs, .* 80 B on the GPU, lowest PSNR [\d.]+ dB in bc\//m);
  expect(over.stdout).toContain('since the lock: 6 added');
  expect(read('j.xml').toString()).toMatch(
    /tests="7" failures="1".*name="budget\/variant full\/gpuBytes".*<failure/s,
  );
  expect(read('s.md').toString()).toMatch(
    /^## texkiln build failed.*\| full\/a\\\|b.ktx2 \| 84 B \|.*6 added/s,
  );
  expect((await run('build --variant half')).status).toBe(0);
  for (const flags of ['--variant hafl', '--summary c.png', '--junit texkiln.json.lock'])
    expect((await run(`build ${flags}`)).status, flags).toBe(2);
});

test('sizes are rounded to three digits', () => {
  expect([999, 1000, 1254, 999_999, 20e6, 1.5e9].map(sizeText).join()).toBe(
    '999 B,1 kB,1.25 kB,1 MB,20 MB,1.5 GB',
  );
});

test('the bar fits its terminal', () => {
  expect(progressBar(1, 4, 'build/wood.ktx2', 37)).toBe('[######------------------] 1/4 build');
});
