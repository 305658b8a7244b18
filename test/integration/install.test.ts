import { spawn, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { VK_FORMAT_BC7_SRGB_BLOCK } from 'ktx-parse';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { clientOf, MIPS } from '../jobs/client.ts';
import { installed, kill } from '../../fixtures/services/programs.ts';
import { validKtx2 } from '../support/ktx.ts';
import { brokenLinks, manualPages } from '../support/markdown.ts';

const scratch = mkdtempSync(join(tmpdir(), 'texkiln-install-'));

// A user's shell has neither npm's own variables nor this checkout's programs.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config)|npm_config_local_prefix|NODE_ENV|GIT_)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
};

function run(cwd, program, args, timeout = 500_000, PATH = env.PATH) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...env, PATH },
    timeout,
    encoding: 'utf8',
  });
  if (status !== 0)
    throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`, { cause: error });
  return { stdout, stderr };
}

/** Copies the working tree as it stands, so that the test sees what is not committed yet. */
function copyWorkingTree(name) {
  const { stdout } = run('.', 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const path of stdout.split('\0').filter(existsSync)) cpSync(path, join(scratch, name, path));
  return join(scratch, name);
}

function commitWorkingTree() {
  const source = copyWorkingTree('repository');
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
  ];
  run(source, 'git', ['init', '--quiet']);
  run(source, 'git', ['add', '--all']);
  run(source, 'git', [...identity, 'commit', '--quiet', '--message', 'Snapshot']);
  return `git+${pathToFileURL(source).href}`;
}

/** Packs a copy, because packing builds dist/ anew, and other tests are running from the checkout's. */
function pack() {
  const path = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
  if (existsSync(path)) return path;
  const source = copyWorkingTree('packed');
  symlinkSync(resolve('node_modules'), join(source, 'node_modules'));
  run(source, 'npm', ['pack', '--pack-destination', scratch]);
  return path;
}

/** A 4×4 black and white checker, whose mean in linear light is the sRGB code 188. */
function checker() {
  const texels = Uint8Array.from({ length: 16 }, (_, i) => ((i + (i >> 2)) % 2) * 255);
  return sharp(texels, { raw: { width: 4, height: 4, channels: 1 } }).png();
}

function expectCheckerChain(path) {
  const { levels } = validKtx2(readFileSync(path));
  expect(levels.map((level) => level.levelData.length)).toEqual([64, 16, 4]);
  expect([...levels[2].levelData]).toEqual([188, 188, 188, 255]);
}

const SCRIPT = `
import { readFile, writeFile } from 'node:fs/promises';
import { createEngine } from 'texkiln';

const engine = await createEngine();
const result = await engine.run({ op: 'mips', verify: true, backend: process.argv[2] }, [await readFile('in.png')]);
await writeFile(process.argv[2] + '.ktx2', result.chunks());
await engine.close();
console.log(result.report.backend, result.report.verify.status);
`;

const CONSUMER = `
import { createEngine, TexkilnError } from 'texkiln';

const engine = await createEngine({ threads: 1 });
const result = await engine.run({ op: 'mips', oddSizes: 'spd' }, [new Uint8Array()]);
export const bytes: Uint8Array = result.bytes();
export const backend: 'gpu' | 'cpu' | 'reference' = result.report.backend;
export const codeOf = (error: unknown): string => (error instanceof TexkilnError ? error.code : '');
// @ts-expect-error: this compiles if the types have decayed to any.
export const wrong: string = result.report.levels[0]?.width;
`;

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.each([
  { name: 'tarball', locate: pack },
  { name: 'git', locate: commitWorkingTree },
])('installed from $name in an empty folder', ({ name, locate }) => {
  const folder = join(scratch, name);

  beforeAll(async () => {
    mkdirSync(folder);
    writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
    run(folder, 'npm', ['install', '--prefer-offline', locate()]);
    await checker().toFile(join(folder, 'in.png'));
  });

  test('the command line makes a mip chain', () => {
    run(folder, 'npx', ['--no', 'texkiln', 'mips', 'in.png', '-o', 'out.ktx2']);
    expectCheckerChain(join(folder, 'out.ktx2'));
  });

  test('the command line makes a verified BC7 chain', () => {
    const flags = ['--format', 'bc7-rgba-unorm-srgb', '--verify', '--json'];
    const { stdout } = run(folder, 'npx', ['--no', 'texkiln', 'mips', 'in.png', '-o', 'bc7.ktx2', ...flags]);
    expect(JSON.parse(stdout).verify.status).toBe('pass');
    const { vkFormat, levels } = validKtx2(readFileSync(join(folder, 'bc7.ktx2')));
    expect(vkFormat).toBe(VK_FORMAT_BC7_SRGB_BLOCK);
    expect(levels.map((level) => level.levelData.length)).toEqual([16, 16, 16]);
  });

  test('the package holds the manual, and its links work', () => {
    const root = join(folder, 'node_modules', manifest.name);
    expect(manualPages(root)).toEqual(manualPages());
    expect(brokenLinks(root)).toEqual([]);
  });

  test('a build runs once', () => {
    const jobs = [{ input: 'in.png', output: 'built.ktx2' }];
    writeFileSync(join(folder, 'texkiln.json'), JSON.stringify({ version: 1, jobs }));
    for (const status of ['built', 'unchanged'])
      expect(run(folder, 'npx', ['--no', 'texkiln', 'build']).stdout).toContain(`1 ${status} in`);
    expectCheckerChain(join(folder, 'built.ktx2'));
  });

  test.each(['cpu', 'gpu'])('the library makes one on %s, and the script exits by itself', (backend) => {
    writeFileSync(join(folder, 'script.js'), SCRIPT);
    expect(run(folder, process.execPath, ['script.js', backend], 60_000).stdout).toBe(`${backend} pass\n`);
    expectCheckerChain(join(folder, `${backend}.ktx2`));
  });

  test.each([
    ['nodenext', 'nodenext'],
    ['esnext', 'bundler'],
  ])('the types compile for a strict %s consumer, without skipLibCheck', (module, moduleResolution) => {
    const compilerOptions = {
      module,
      moduleResolution,
      target: 'es2023',
      lib: ['es2023'],
      types: ['node'],
      typeRoots: [resolve('node_modules/@types')],
      strict: true,
      exactOptionalPropertyTypes: true,
      noUncheckedIndexedAccess: true,
      noEmit: true,
    };
    writeFileSync(join(folder, 'consumer.ts'), CONSUMER);
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['consumer.ts'] }));
    expect(run(folder, resolve('node_modules/.bin/tsc'), []).stdout).toBe('');
  });
});

describe('on each line of Node', () => {
  const folder = join(scratch, 'versions');
  const oldest = manifest.engines.node
    .match(/[\d.]+/g)
    .map((version) => `${version}.0`.split('.', 3).join('.'));

  beforeAll(async () => {
    mkdirSync(folder);
    writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
    writeFileSync(join(folder, 'script.js'), SCRIPT);
    await checker().toFile(join(folder, 'in.png'));
  });

  test.each([...oldest, '24.3.0'])(
    '%s installs it with no EBADENGINE, and runs the library and the service',
    async (version) => {
      const node = installed(`node-${version}`, 'node');
      expect(run(folder, node, ['--version']).stdout, 'run bash .ci/install-nodes').toBe(`v${version}\n`);
      const install = ['install', '--engine-strict', '--prefer-offline', pack()];
      expect(run(folder, 'npm', install, undefined, `${dirname(node)}:${env.PATH}`).stderr).not.toContain(
        'EBADENGINE',
      );
      for (const backend of ['cpu', 'gpu']) {
        expect(run(folder, node, ['script.js', backend]).stdout).toBe(`${backend} pass\n`);
        expectCheckerChain(join(folder, `${backend}.ktx2`));
      }

      const serve = ['node_modules/texkiln/dist/texkiln.cjs', 'serve', '--host', '127.0.0.1', '--port', '0'];
      const child = spawn(node, serve, { cwd: folder, env, stdio: ['ignore', 'pipe', 'inherit'] });
      onTestFinished(() => kill(child));
      let url;
      for await (const line of createInterface(child.stdout))
        if ((url = /listening on ([^"]+)/.exec(line)?.[1])) break;
      child.stdout.resume();
      const server = clientOf(url);
      expect((await server.call('/docs/static/swagger-ui.css')).status).toBe(200);
      const { items } = await server.finished(
        await server.submit(MIPS, [['in.png', await checker().toBuffer()]]),
      );
      writeFileSync(join(folder, 'batch.ktx2'), await server.bytes(items[0].result.url));
      expectCheckerChain(join(folder, 'batch.ktx2'));
      expect(await kill(child, 'SIGTERM')).toBe(0);
    },
  );
});
