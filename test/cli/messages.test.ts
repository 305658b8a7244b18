import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encodePng } from '../../fixtures/png.ts';
import { checkerPng } from '../routes/service.ts';
import { workspace } from './built-cli.ts';

const png = await checkerPng(8);
const manifest = (output) => `version: 1\njobs:\n  - { op: mips, input: '*.png', output: '${output}' }\n`;

test.each([
  ['--encode uastc', 'uastc-4x4-unorm-srgb'],
  ['--format bc7', 'bc7-rgba-unorm-srgb'],
  ['--format DXT5 --role data', 'bc3-rgba-unorm'],
])('the result line and the report name what %s wrote', async (flags, format) => {
  const { run } = workspace({ 'a.png': png });
  expect((await run(`mips a.png ${flags}`)).stdout).toContain(`a.ktx2: 8×8, ${format}, 4 levels`);
  expect(JSON.parse((await run(`mips a.png ${flags} --json`)).stdout).format).toBe(format);
});

test.each([
  ['--fromat bc7', 'mips has no flag --fromat; did you mean --format?'],
  ['--qqq', 'mips has no flag --qqq; --help lists its flags'],
])('%s gets a suggestion only if one is near', async (flags, message) => {
  expect(await workspace().run(`mips a.png ${flags}`)).toMatchObject({
    status: 2,
    stderr: `texkiln: ${message}\n`,
  });
});

test("a three.js sky is strict once its cube's warning is allowed", async () => {
  const { run } = workspace({
    'sky.png': encodePng({ width: 16, height: 8, colorType: 'grey', samples: Array(128).fill(9) }),
  });
  const line = 'envmap sky.png --target three --strict';
  expect(await run(line)).toMatchObject({ status: 1, stderr: expect.stringContaining('target-layers') });
  expect(await run(`${line} --allow target-layers`)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('[target-layers]'),
  });
});

const HOSTILE = 'a\u001B[2J\n\u009B\u202E';

test.each([
  'mips NAME.png',
  'mips NAME.png --json',
  'mips NAME.png --levels 9',
  'mips NAME.jpg',
  'mips a.png --NAME',
  'info NAME.png',
  'gltf NAME.png -o b.glb',
  'build',
  'build --json',
])('control characters in a name are escaped by %j', async (line) => {
  const { run } = workspace({ [`${HOSTILE}.png`]: png, 'texkiln.yaml': manifest('out/{name}.ktx2') });
  const { stdout, stderr } = await run(line.replace('NAME', HOSTILE));
  expect(stdout + stderr).toMatch(/a\\u001b\[2J\\(n|u000a)\\u009b\\u202e/);
  expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});

test('escaped JSON still holds the name', async () => {
  const { stdout } = await workspace({ [`${HOSTILE}.png`]: png }).run(`mips ${HOSTILE}.png --json`);
  expect(JSON.parse(stdout).output).toBe(`${HOSTILE}.ktx2`);
});

test.each(['latin1', 'utf16le'] as const)('a manifest in %s is refused', async (encoding) => {
  const text = `${encoding === 'utf16le' ? '\uFEFF' : ''}${manifest('café.ktx2')}`;
  const { run, list } = workspace({ 'a.png': png, 'texkiln.yaml': Buffer.from(text, encoding) });
  expect(await run('build')).toMatchObject({
    status: 2,
    stderr: 'texkiln: texkiln.yaml is not UTF-8 text; save it again as UTF-8\n',
  });
  expect(list()).toEqual(['a.png', 'texkiln.yaml']);
});

test.runIf(process.platform === 'linux')('a file whose name is not UTF-8 is not called missing', async () => {
  const { run, path } = workspace({ 'texkiln.yaml': manifest('out/{name}.ktx2') });
  writeFileSync(Buffer.from(path('café.png'), 'latin1'), png);
  expect(await run('build')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('its name is not UTF-8; rename it'),
  });
});
