// Records what a release offers and writes, for the tests of this folder:
//   npx tsx test/released/record.ts BUILT_CHECKOUT test/released/COMMIT

import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { photoLike } from '../../fixtures/content.ts';
import { encodePng } from '../../fixtures/png.ts';
import { publicNames } from './public-names.ts';
import { BOUNDED, EXACT, runExact, valuesOf } from './recipe-cases.ts';

const [root, folder] = process.argv.slice(2).map((path) => resolve(path));
const CLI = join(root, 'dist/texkiln.cjs');
const imported = (name) => import(pathToFileURL(join(root, 'dist', name)).href);
const picture = (seed) => encodePng({ width: 8, height: 8, samples: photoLike(8, 8, seed) });

const MANIFEST = `version: 1
defaults: { output: 'out/{name}.ktx2' }
jobs:
  - { input: art/wood.png, zstd: 9 }
  - { input: art/stone.png, format: bc7-rgba-unorm-srgb }
  - { input: 'art/*.png', op: hiz, depth: reversed, output: 'out/{name}.hiz.ktx2' }
`;

/** One entry a line. */
function writeEntries(name, entries) {
  const lines = entries.map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
  writeFileSync(join(folder, name), `{\n${lines.join(',\n')}\n}\n`);
}

async function recordRecipes() {
  const engine = await (await imported('index.js')).createEngine();
  const [exact, bounded] = [[], []];
  for (const name of Object.keys(EXACT)) {
    const result = await runExact(engine, name, 'gpu');
    const digest = createHash('sha256').update(result.bytes()).digest('hex');
    exact.push([name, { recipe: result.report.recipe, digest, key: await result.key() }]);
  }
  for (const [name, [, job, inputs]] of Object.entries<any>(BOUNDED)) {
    const result = await engine.run({ ...job, backend: 'reference' }, inputs);
    bounded.push([name, { recipe: result.report.recipe, values: valuesOf(result) }]);
  }
  await engine.close();
  writeEntries('exact-results.json', exact);
  writeEntries('float-results.json', bounded);
}

function recordProject() {
  const project = join(folder, 'project');
  mkdirSync(join(project, 'art'), { recursive: true });
  writeFileSync(join(project, 'art/wood.png'), picture(1));
  writeFileSync(join(project, 'art/stone.png'), picture(2));
  writeFileSync(join(project, 'texkiln.yaml'), MANIFEST);
  const run = (line) => execFileSync(process.execPath, [CLI, ...line.split(' ')], { cwd: project });
  writeFileSync(join(folder, 'build-report.json'), run('build --json --cache-dir cache'));
  run('verify --suite --quick --backend cpu --filter rgba8unorm,67x45 --report ../suite-report.json');
  // Git would ignore the cache, and the rest of it holds paths and dates of the machine that wrote it.
  const cache = join(project, 'cache/build-v1');
  for (const name of ['.gitignore', 'notes', 'snapshots'])
    rmSync(join(cache, name), { recursive: true, force: true });
}

async function recordService() {
  const data = join(folder, 'data');
  const env = { ...process.env, PORT: '0', TEXKILN_DATA_DIR: data, TEXKILN_JOB_TTL_SECONDS: '1e9' };
  const server = spawn(process.execPath, [CLI, 'serve'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(createInterface(server.stdout), 'line');
  const [, url] = /listening on ([^"]+)/.exec(line);
  writeFileSync(join(folder, 'names.txt'), `${(await publicNames(root, url)).join('\n')}\n`);

  const form = new FormData();
  form.append('spec', JSON.stringify({ op: 'mips', backend: 'cpu' }));
  form.append('image', new Blob([picture(1)]), 'wood.png');
  form.append('image', new Blob(['no image']), 'broken.png');
  const path = (await fetch(`${url}/v1/jobs`, { method: 'POST', body: form })).headers.get('location');
  let state;
  while (!state?.finishedAt) state = await (await fetch(url + path)).json();
  writeFileSync(join(folder, 'batch-state.json'), `${JSON.stringify(state, null, 2)}\n`);
  server.kill();
  await once(server, 'exit');
}

mkdirSync(folder);
await recordRecipes();
recordProject();
await recordService();
