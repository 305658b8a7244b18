import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../client/index.ts';
import { OPERATION_NAMES } from '../../core/job.ts';
import { noise } from '../../fixtures/content.ts';
import { encodePng } from '../../fixtures/png.ts';
import { manifest, png, project } from '../assets/project.ts';
import { useEngine } from '../support/engine.ts';

const DENO = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'texkiln/deno/node_modules/deno/deno',
);
const RUN = ['run', '--allow-all', '--unstable-webgpu', '--no-lock'];
const CLI = 'dist/texkiln.cjs';

const pngOf = (width, height) => Buffer.from(encodePng({ width, height, samples: noise(width, height) }));
const [ODD, EVEN] = [pngOf(67, 45), pngOf(64, 32)];
const FLOATS = Buffer.from(Float32Array.from(noise(64, 32), (code) => code / 64).buffer);
const HDR = { rawFormat: 'rgba32float', rawWidth: 64, rawHeight: 32 };

/** These have the same bytes everywhere. */
const EXACT = [
  [{ op: 'mips' }, ODD],
  [{ op: 'mips' }, EVEN],
  [{ op: 'mips', backend: 'cpu' }, ODD],
  [{ op: 'mips', backend: 'cpu' }, pngOf(640, 480)],
  [{ op: 'mips', backend: 'cpu', format: 'bc7-rgba-unorm-srgb', zstd: 3 }, EVEN],
  [{ op: 'mips', role: 'data' }, EVEN],
  [{ op: 'mips', filter: 'lanczos3', alphaCutoff: 0.5 }, ODD],
  [{ op: 'hiz', reduction: 'minmax', ...HDR }, FLOATS],
  [{ op: 'pack', ...HDR }, FLOATS],
  [{ op: 'update', rect: '2,9' }, EVEN],
];
/** These are held to the oracle's bounds. */
const BOUNDED = [
  [{ op: 'mips', ...HDR }, FLOATS],
  [{ op: 'mips', role: 'normal' }, ODD],
  [{ op: 'tiles', ...HDR }, FLOATS],
  [{ op: 'tiles', reduction: 'argmax,payload,weighted,weight' }, ODD],
  [{ op: 'stats', role: 'color' }, ODD],
  [{ op: 'stats', projection: 'equirect', ...HDR }, FLOATS],
  [{ op: 'color', to: 'display-p3' }, ODD],
  [{ op: 'color', to: 'acescg', ...HDR }, FLOATS],
  [{ op: 'convolve', kernel: 'gaussian:1', strategy: 'direct' }, ODD],
  [{ op: 'convolve', kernel: 'gaussian:1', strategy: 'fft' }, ODD],
  ...['sky', 'diffuse', 'specular', 'sh'].map((kind) => [
    { op: 'envmap', kind, ...(kind !== 'sh' && { faceSize: 16 }), ...HDR },
    FLOATS,
  ]),
  [{ op: 'brdf', size: 8 }],
  [{ op: 'atlas', tileSize: 8, ...HDR }, FLOATS],
  [{ op: 'probes', kind: 'sh1', grid: '1x1x1', maxLuminance: 1, ...HDR }, FLOATS],
  [{ op: 'pipeline', steps: [{ op: 'convolve', kernel: 'gaussian:1' }, { op: 'mips' }] }, EVEN],
];

const folder = mkdtempSync(join(tmpdir(), 'texkiln-deno-'));
afterAll(() => rmSync(folder, { recursive: true }));
beforeAll(() => {
  if (!existsSync(DENO)) throw new Error('Deno is not installed; run .ci/install-deno');
});

const environment = (webgpu) => ({ ...process.env, DENO_NO_UPDATE_CHECK: '1', TEXKILN_WEBGPU: webgpu });

async function runJobs(cases, command, flags, webgpu) {
  const file = join(folder, 'jobs.json');
  const chain = (await mipsByNode()).toString('base64');
  const jobs = cases.map(([job, input]) => ({
    job: { backend: 'gpu', verify: true, ...job },
    input: input?.toString('base64'),
    chain: job.op === 'update' ? chain : undefined,
  }));
  writeFileSync(file, JSON.stringify(jobs));
  const args = [...flags, 'test/integration/deno-jobs.mjs', file];
  const { stdout } = await promisify(execFile)(command, args, { env: environment(webgpu) });
  return JSON.parse(stdout);
}

const node = useEngine({ oneShot: true });
const mipsByNode = async () => Buffer.from((await node.run({ op: 'mips' }, [ODD])).bytes());
let onNode;
beforeAll(async () => {
  onNode = await runJobs(EXACT, process.execPath, [], 'auto');
});

test('every operation is tried', () => {
  expect(new Set([...EXACT, ...BOUNDED].map(([{ op }]) => op))).toEqual(new Set(OPERATION_NAMES));
});

describe.each(['dawn', 'deno'])('Deno with TEXKILN_WEBGPU=%s', (webgpu) => {
  test("the library passes the oracle in every operation, and gives Node's bytes where that is promised", async () => {
    const { adapter, outcomes } = await runJobs([...EXACT, ...BOUNDED], DENO, RUN, webgpu);
    expect(adapter.includes("Deno's WebGPU")).toBe(webgpu === 'deno');
    expect(outcomes.map(({ verify, error }) => verify ?? error)).toEqual(outcomes.map(() => 'pass'));
    expect(outcomes.slice(0, EXACT.length)).toEqual(onNode.outcomes);
  });

  test("the command writes Node's bytes", async () => {
    const [input, output] = [join(folder, 'in.png'), join(folder, `${webgpu}.ktx2`)];
    writeFileSync(input, ODD);
    const args = [...RUN, CLI, 'mips', input, '-o', output, '--backend', 'gpu'];
    const { stdout } = await promisify(execFile)(DENO, args, { env: environment(webgpu) });
    expect(stdout).toContain('backend gpu');
    expect(readFileSync(output)).toEqual(await mipsByNode());
  });

  test("the server sends Node's bytes and its page, and stops on SIGTERM", async () => {
    const server = spawn(DENO, [...RUN, CLI, 'serve', '--port', '0'], {
      env: { ...environment(webgpu), TEXKILN_DATA_DIR: join(folder, webgpu) },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => void server.kill('SIGKILL'));
    const exit = once(server, 'exit');
    let url;
    for await (const line of createInterface(server.stdout)) {
      url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
      if (url) break;
    }
    server.stdout.resume();

    const form = new FormData();
    form.append('image', new Blob([ODD]));
    for (const body of [ODD, form]) {
      const response = await fetch(`${url}/v1/mips?backend=gpu`, { method: 'POST', body });
      expect(Buffer.from(await response.arrayBuffer())).toEqual(await mipsByNode());
    }
    const { batches } = createClient({ url });
    const { id } = await batches.create([{ job: { op: 'mips' }, inputs: [ODD], name: 'odd' }]);
    await batches.wait(id);
    expect(Buffer.from(await batches.result(id, 'odd'))).toEqual(await mipsByNode());
    const refusal = await fetch(`${url}/v1/mips`, { method: 'POST', body: 'not an image at all' });
    expect(await refusal.json()).toMatchObject({ code: 'unknown-file-type' });
    expect(await (await fetch(url)).text()).toContain('<title>texkiln</title>');
    server.kill('SIGTERM');
    expect(await exit).toEqual([0, null]);
  });
});

test('build makes, keeps and restores an output', async () => {
  const { path, read } = project({ 'texkiln.json': manifest({ input: '*.png' }), 'a.png': ODD });
  const build = async () =>
    (await promisify(execFile)(DENO, [...RUN, CLI, 'build', path('.')], { timeout: 60_000 })).stdout;
  expect(await build()).toContain('1 built');
  expect(await build()).toContain('1 unchanged');
  rmSync(path('out/a.ktx2'));
  expect(await build()).toContain('1 restored');
  expect(read('out/a.ktx2')).toEqual(await mipsByNode());
});

test('Ctrl-C while writing leaves no temporary file', async () => {
  const { path, list } = project({ 'a.png': png(1, 2048) });
  const watcher = watch(path('.'));
  const child = spawn(DENO, [...RUN, CLI, 'mips', path('a.png'), '--format', 'rgba32float']);
  const [, name] = await once(watcher, 'change');
  child.kill('SIGINT');
  watcher.close();
  await once(child, 'exit');
  expect(name).toMatch(/\.tmp$/);
  // On a busy machine the signal may come after the rename.
  expect(list().filter((file) => file !== 'a.ktx2')).toEqual(['a.png']);
});

test("Deno's WebGPU takes over where Dawn may not load", async () => {
  const flags = ['run', '-RWES', '--allow-ffi', '--deny-ffi=node_modules/webgpu', ...RUN.slice(2)];
  const { adapter, outcomes } = await runJobs(EXACT.slice(0, 1), DENO, flags, 'auto');
  expect(adapter).toContain("Deno's WebGPU");
  expect(outcomes).toEqual(onNode.outcomes.slice(0, 1));
});

test.each([
  ['deno', 'run under deno with --unstable-webgpu'],
  ['wgpu', 'use auto, dawn or deno'],
])('Node explains TEXKILN_WEBGPU=%s', async (webgpu, remedy) => {
  const { outcomes } = await runJobs(EXACT.slice(0, 1), process.execPath, [], webgpu);
  expect(outcomes[0].error).toContain(remedy);
});
