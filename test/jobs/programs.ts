// Redis and SeaweedFS on loopback, for one test file.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { AwsClient } from 'aws4fetch';
import { afterAll, beforeAll, expect } from 'vitest';
import { until } from './client.ts';

const HOST = '127.0.0.1';
const CACHED_WEED = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'texkiln/seaweedfs/bin/weed',
);

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server: any) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

async function launch(command, args, cwd, installer) {
  const child = spawn(command, args.map(String), { cwd, stdio: 'ignore' });
  await once(child, 'spawn').catch((cause) => {
    throw new Error(`cannot start ${command}; install it with bash .ci/${installer}`, { cause });
  });
  return child;
}

export async function kill(child, signal = 'SIGKILL') {
  if (!child || child.exitCode !== null || child.signalCode) return undefined;
  child.kill(signal);
  return (await once(child, 'exit'))[0];
}

export function useRedis() {
  let folder, port, child;
  const redis = {
    url: () => `redis://${HOST}:${port}`,
    kill: () => kill(child),
    /** Comes back with what its append-only file holds, or with nothing. */
    async start({ empty = false } = {}) {
      if (empty) rmSync(join(folder, 'appendonlydir'), { recursive: true });
      const args = ['--bind', HOST, '--port', port, '--save', '', '--appendonly', 'yes'];
      child = await launch('redis-server', args, folder, 'install-redis');
      await until(async () => {
        const socket = connect(port, HOST);
        await once(socket, 'connect');
        socket.destroy();
      });
    },
  };
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'texkiln-redis-'));
    [port] = await freePorts(1);
    await redis.start();
  });
  afterAll(async () => {
    await redis.kill();
    rmSync(folder, { recursive: true });
  });
  return redis;
}

/** Returns the settings of an empty bucket. */
export function useSeaweedFs() {
  const s3 = {
    endpoint: '',
    bucket: 'batches',
    region: 'us-east-1',
    accessKeyId: 'id',
    secretAccessKey: 'secret',
  };
  let folder, child;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'texkiln-s3-'));
    const credentials = [{ accessKey: s3.accessKeyId, secretKey: s3.secretAccessKey }];
    const identities = [{ name: 'test', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
    writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
    const names = ['s3', 'master', 'volume', 'filer'].flatMap((name) => [
      `${name}.port`,
      `${name}.port.grpc`,
    ]);
    const ports = await freePorts(names.length);
    const args = [
      ...`server -dir=. -ip=${HOST} -ip.bind=${HOST} -master.telemetry=false`.split(' '),
      ...'-master.volumeSizeLimitMB=64 -volume.max=32 -volume.minFreeSpace=100MiB -filer.localSocket=filer.sock'.split(
        ' ',
      ),
      ...`-s3 -s3.ip.bind=${HOST} -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock`.split(' '),
      ...names.map((name, index) => `-${name}=${ports[index]}`),
    ];
    child = await launch(existsSync(CACHED_WEED) ? CACHED_WEED : 'weed', args, folder, 'install-seaweedfs');
    s3.endpoint = `http://${HOST}:${ports[0]}`;
    const client = new AwsClient({ ...s3, service: 's3', retries: 0 });
    const put = (path, body?) => client.fetch(`${s3.endpoint}/${s3.bucket}${path}`, { method: 'PUT', body });
    await until(async () => {
      await put('');
      expect((await put('/ready', 'x')).status).toBe(200);
    });
  });
  afterAll(async () => {
    await kill(child);
    rmSync(folder, { recursive: true });
  });
  return s3;
}
