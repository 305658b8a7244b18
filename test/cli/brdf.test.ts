import { expect, test } from 'vitest';
import { workspace } from './built-cli.ts';

test('brdf takes no input, and names its result after itself', async () => {
  const { run, list, ktx2 } = workspace();
  for (const flags of ['', '--out-dir out', '-o table.exr']) {
    const { status, stderr } = await run(`brdf --size 8 ${flags}`);
    expect([status, stderr]).toEqual([0, '']);
  }
  expect(list()).toEqual(['brdf.ktx2', 'out', 'out/brdf.ktx2', 'table.exr']);
  expect(ktx2('brdf.ktx2').pixelWidth).toBe(8);

  for (const flags of ['--backend cpu --size 8', '--candidate brdf.ktx2'])
    expect(await run(`verify --op brdf ${flags}`)).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  ['brdf table.ktx2', 'leave out table.ktx2, or put -o before it'],
  ['verify --op brdf table.ktx2', 'put --candidate before it'],
])('%s is refused', async (line, remedy) => {
  const { run, list } = workspace();
  expect(await run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(remedy) });
  expect(list()).toEqual([]);
});
