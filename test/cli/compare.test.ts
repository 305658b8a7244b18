import sharp from 'sharp';
import { expect, test } from 'vitest';
import { pngOf } from '../support/engine.ts';
import { workspace } from './built-cli.ts';

const grey = (value) => pngOf(1, [[value, value, value, 255]]);

test('compare exits 1 only for a missed threshold, and writes the picture and JUnit either way', async () => {
  const { run, read } = workspace({ 'a.png': grey(100), 'b.png': grey(110) });
  const measured = await run('compare a.png b.png --json');
  expect([measured.status, JSON.parse(measured.stdout)]).toMatchObject([
    0,
    { status: 'pass', maxError: 10, levels: [{ level: 0 }] },
  ]);
  const { status, stdout } = await run('compare a.png b.png --min-psnr 40 --difference d.png --junit r.xml');
  expect([status, stdout]).toEqual([
    1,
    expect.stringContaining('level 0 has a PSNR of 28.13 dB, below --min-psnr 40'),
  ]);
  expect(read('d.png').toString('latin1', 1, 4)).toBe('PNG');
  expect(read('r.xml').toString()).toMatch(/tests="1" failures="1".*<failure message="level 0/s);
});

test('folders are compared by name, and a file without a partner fails', async () => {
  const files = {
    'a/deep/wall.PNG': grey(1),
    'a/rock.png': grey(5),
    'b/rock.png': grey(6),
    'a/notes.txt': 'x',
  };
  const { run, list } = workspace(files);
  const lacking = await run('compare a b');
  expect([lacking.status, lacking.stderr]).toEqual([
    1,
    expect.stringMatching(/b has no file for a.deep.wall\.PNG/),
  ]);

  await run('mips a/deep/wall.PNG -o b/deep/wall.ktx2 --backend cpu');
  const { status, stdout } = await run('compare a b --max-error 1 --difference out --json');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      status: 'pass',
      files: [
        { name: 'deep/wall.PNG', maxError: 0 },
        { name: 'rock.png', maxError: 1 },
      ],
    },
  ]);
  expect(list().filter((name) => name.includes('difference'))).toEqual([
    expect.stringContaining('rock.png.difference.png'),
  ]);
});

test.each([
  ['compare a.png folder', /two files or two folders/],
  ['compare a.png a.png --difference a.png', /would be overwritten/],
  ['compare a.png a.png --min-ssim 2', /--min-ssim cannot be/],
])('%s is a usage error', async (line, message) => {
  const { run } = workspace({ 'a.png': grey(0), 'folder/a.png': grey(0) });
  expect(await run(line)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test.each(['compare a.jpg a.jpg', 'extract a.jpg --out-dir out'])(
  '%s advises no option that only jobs have',
  async (line) => {
    const turned = await sharp(grey(100)).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    const { stderr } = await workspace({ 'a.jpg': turned }).run(line);
    expect(stderr).toMatch(/EXIF orientation 6; its texels are used in stored order \[/);
  },
);

test('the role is read from the recipe of the longest pipeline', async () => {
  const blur = { op: 'convolve', role: 'normal', kernel: [0, 1, 2].map(() => [0.125, 0.125, 0.125]) };
  const steps = [...Array.from({ length: 15 }, () => blur), { op: 'mips', role: 'normal' }];
  const { run } = workspace({ 'a.png': grey(200) });
  await run(`pipeline a.png --steps ${JSON.stringify(steps)} --backend cpu`);
  expect(JSON.parse((await run('compare a.ktx2 a.ktx2 --json')).stdout).role).toBe('normal');
});
