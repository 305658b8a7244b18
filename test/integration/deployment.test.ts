// The files that describe how texkiln is run, and the command as a container's first process.

import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readServerConfig } from '../../server/config.ts';
import { CLI, workspace } from '../cli/built-cli.ts';
import { installed, startSeaweedFs } from '../../fixtures/services/programs.ts';
import { checkerPng } from '../routes/service.ts';

const run = promisify(execFile);

test('actionlint finds nothing in the workflow', async () => {
  expect((await run(installed('actionlint'), ['.github/workflows/ci.yml'])).stdout).toBe('');
});

describe('compose.yaml', () => {
  async function readServices() {
    const env = { ...process.env, TEXKILN_API_KEYS: 'k'.repeat(48), STORAGE_SECRET: 's'.repeat(48) };
    const { stdout, stderr } = await run(installed('docker-compose'), ['config', '--format', 'json'], {
      env,
    });
    expect(stderr).toBe('');
    return JSON.parse(stdout).services;
  }

  test('gives the server and the workers valid settings, and starts them after the bucket', async () => {
    const { server, worker, bucket } = await readServices();
    for (const { environment, depends_on } of [server, worker]) {
      expect(readServerConfig(environment)).toMatchObject({
        warnings: [],
        batches: { cluster: { s3: { bucket: 'texkiln' } } },
      });
      expect(depends_on.bucket.condition).toBe('service_completed_successfully');
    }
    expect(bucket.depends_on.storage.condition).toBe('service_healthy');
  });

  test('has a check and a bucket step that work on SeaweedFS, at a second start too', async () => {
    const [{ storage, bucket }, s3] = await Promise.all([readServices(), startSeaweedFs()]);
    onTestFinished(() => s3.stop());
    const { pathname } = new URL(storage.healthcheck.test.at(-1));
    expect((await fetch(s3.settings.endpoint + pathname)).status).toBe(200);
    const [shell, flag, script] = bucket.entrypoint;
    const local = script.replaceAll('$$', '$').replace('storage:9333', s3.master);
    const env = { ...process.env, PATH: `${dirname(installed('seaweedfs', 'weed'))}:${process.env.PATH}` };
    expect((await s3.call('HEAD', 'texkiln')).status).toBe(404);
    await run(shell, [flag, local], { env, timeout: 120_000 });
    expect((await s3.call('PUT', 'texkiln/kept', 'x')).status).toBe(200);
    await run(shell, [flag, local], { env, timeout: 120_000 });
    expect((await s3.call('HEAD', 'texkiln/kept')).status).toBe(200);
  });
});

const UNSHARE = ['--user', '--map-root-user', '--pid', '--kill-child'];

// A container without privileges may not make namespaces.
describe.skipIf(spawnSync('unshare', [...UNSHARE, 'true']).status !== 0)('as PID 1', () => {
  test.each([
    ['build --watch', 'SIGTERM', 143],
    ['build --watch', 'SIGINT', 130],
    ['serve --host 127.0.0.1 --port 0', 'SIGTERM', 0],
  ])('%s ends on %s', async (command, signal, status) => {
    const manifest = { version: 1, jobs: [{ input: 'in.png', output: 'out.ktx2' }] };
    const space = workspace({ 'in.png': await checkerPng(4), 'texkiln.json': JSON.stringify(manifest) });
    const args = [...UNSHARE, process.execPath, CLI, ...command.split(' ')];
    const parent = spawn('unshare', args, { cwd: space.path('.'), stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void parent.kill('SIGKILL'));
    for await (const line of createInterface(parent.stdout)) if (/^Watching|"msg":"ready"/.test(line)) break;
    parent.stdout.resume();
    const pid = Number.parseInt(readFileSync(`/proc/${parent.pid}/task/${parent.pid}/children`, 'utf8'), 10);
    expect(readFileSync(`/proc/${pid}/status`, 'utf8')).toMatch(/^NSpid:.*\t1$/m);
    process.kill(pid, signal);
    expect((await once(parent, 'exit'))[0]).toBe(status);
  });
});
