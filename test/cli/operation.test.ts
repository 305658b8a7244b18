import { expect, test } from 'vitest';
import { VERSION } from '../../core/version.ts';
import { noise } from '../../fixtures/content.ts';
import { encodePng } from '../../fixtures/png.ts';
import { checkerPng, rotatedJpeg } from '../routes/service.ts';
import { validKtx2 } from '../support/ktx.ts';
import { workspace } from './built-cli.ts';

const png = await checkerPng(8);

test('without -o, the result goes beside the input', async () => {
  const { run, ktx2, list } = workspace({ 'art/wood.v2.png': png });
  expect(await run('mips art/wood.v2.png')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(/wood.v2.ktx2: 8×8, rgba8unorm-srgb, 4 levels/),
  });
  expect([...ktx2('art/wood.v2.ktx2').levels[3].levelData]).toEqual([188, 188, 188, 255]);
  expect(list()).toHaveLength(3);
});

test('the default name is never that of the input', async () => {
  const { run, ktx2, read } = workspace({ 'wood.ktx2': png });
  await run('mips wood.ktx2');
  expect(read('wood.ktx2')).toEqual(png);
  expect(ktx2('wood.mips.ktx2').pixelWidth).toBe(8);
});

test('flags are options, and --json prints the report', async () => {
  const { run, ktx2 } = workspace({ 'a.png': png });
  const { stdout } = await run(
    'mips --verify a.png --odd-sizes=SPD --role data --levels 2 -o new/dir/b.ktx2 --json',
  );
  expect(JSON.parse(stdout)).toMatchObject({
    output: 'new/dir/b.ktx2',
    options: { oddSizes: 'spd', levels: 2 },
    verify: { status: 'pass' },
  });
  expect(ktx2('new/dir/b.ktx2').levels[1].levelData[0]).toBe(128);
});

test.each(['-o b.RAW', '-o b.bin', '--container raw -o b.dat'])('%s writes raw levels', async (flags) => {
  const { run, read } = workspace({ 'a.png': png });
  await run(`mips a.png ${flags}`);
  expect(read(flags.split(' ').at(-1))).toHaveLength(4 * (64 + 16 + 4 + 1));
});

test('- is standard input and output, and the report then goes to standard error', async () => {
  const { run, list } = workspace();
  const { bytes, stderr } = await run('mips - -o - --json', { stdin: png });
  expect(validKtx2(bytes).levels).toHaveLength(4);
  expect(JSON.parse(stderr).op).toBe('mips');
  expect(list()).toEqual([]);
});

test('a warning goes to standard error, and fails a strict job', async () => {
  const { run, list, ktx2 } = workspace({ 'a.jpg': await rotatedJpeg() });
  expect((await run('mips a.jpg --strict')).status).toBe(1);
  expect(list()).toEqual(['a.jpg']);
  expect(await run('mips a.jpg --strict=false')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/warning: .*orientation/),
  });
  ktx2('a.ktx2');
});

test('one bad file does not stop the others', async () => {
  const { run, ktx2, list } = workspace({
    'a.png': png,
    'cut.png': png.subarray(0, 70),
    'empty.png': '',
    'z.png': png,
  });
  const { status, stdout, stderr } = await run(
    'mips a.png cut.png empty.png gone.png z.png --out-dir out --json',
  );
  expect(status).toBe(1);
  expect(JSON.parse(stdout).map(({ error }) => error?.code)).toEqual([
    undefined,
    'broken-file',
    'bad-request',
    'file-error',
    undefined,
  ]);
  for (const part of ['cut.png', 'empty.png', 'cannot read gone.png: no such file'])
    expect(stderr).toContain(part);
  expect(list()).toHaveLength(4 + 3);
  for (const name of ['out/a.ktx2', 'out/z.ktx2']) ktx2(name);
});

test.each([
  ['TEXKILN_MAX_SIZE', '4', 1],
  ['TEXKILN_MAX_UPLOAD_BYTES', '10', 1],
  ['TEXKILN_THREADS', 'many', 2],
])('%s=%s fails the job and keeps the old output', async (name, value, status) => {
  const { run, read } = workspace({ 'a.png': png, 'a.ktx2': 'old' });
  expect(await run('mips a.png', { env: { [name]: value } })).toMatchObject({
    status,
    stderr: expect.stringContaining(name),
  });
  expect(read('a.ktx2').toString()).toBe('old');
});

test.each([
  ['', /Usage/],
  ['mip a.png', /Did you mean mips/],
  ['mips', /missing required argument/],
  ['mips a.png --oddSize spd', /no flag --oddSize; did you mean --odd-sizes\?/],
  ['mips a.png --odd-sizes round', /--odd-sizes cannot be "round": use one of area/],
  ['mips a.png --levels 0', /--levels cannot be "0"/],
  ['mips a.png --verify=maybe', /--verify cannot be "maybe"/],
  ['mips a.png --levels 2 --levels 3', /--levels is given more than once/],
  ['mips a.png --volume false', /--volume takes its value after an equals sign; give --volume=false/],
  ['mips --verify full a.png', /give --verify=full/],
  ['mips a.png -o b.jpg', /cannot write a .jpg file/],
  ['mips a.png -o sub', /folder; use --out-dir/],
  ['mips a.png -o sub/../a.png --container raw', /would be overwritten/],
  ['mips a.png sub/a.png', /2 inputs.*--out-dir/],
  ['mips a.png sub/a.png --out-dir out', /both be written to out.a.ktx2/],
  ['mips a.png -o b.ktx2 --out-dir out', /not both/],
  ['serve --port http', /--port cannot be "http"/],
])('"%s" is a usage error, and writes nothing', async (line, message) => {
  const { run, list } = workspace({ 'a.png': png, 'sub/a.png': png });
  expect(await run(line)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(list()).toHaveLength(3);
});

test('--version and --help', async () => {
  const { run } = workspace();
  expect(await run('--version')).toMatchObject({ status: 0, stdout: `${VERSION}\n` });
  expect(await run('mips --help')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/--odd-sizes <value>\s+How an odd size is halved/),
  });
});

test('a large file is read by the thread that starts with the command, and a broken one still ends it', async () => {
  const samples = noise(400, 300);
  const large = encodePng({ width: 400, height: 300, samples });
  const { run, ktx2 } = workspace({ 'a.png': large, 'b.png': large.subarray(0, 400_000) });
  await run('mips a.png');
  expect(Buffer.compare(ktx2('a.ktx2').levels[0].levelData, samples)).toBe(0);
  expect(await run('mips b.png')).toMatchObject({ status: 1, stderr: expect.stringMatching(/truncated/) });
});
