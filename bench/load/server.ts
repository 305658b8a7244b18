import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/texkiln.cjs', import.meta.url));

export interface Server {
  url: string;
  metric(name: string): Promise<number>;
  /** The kernel's high-water marks of resident memory, summed over its processes, or 0 where there is no /proc. */
  peakBytes(): number;
  stop(): Promise<void>;
}

function peakBytesOf(pid: string): number {
  const path = `/proc/${pid}/status`;
  return existsSync(path) ? 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(path, 'utf8'))?.[1]) : 0;
}

/** The built server, on a free loopback port. */
export async function startServer(settings: Record<string, string>): Promise<Server> {
  const env = { ...process.env, ...settings, HOST: '127.0.0.1', PORT: '0', TEXKILN_LOG_LEVEL: 'info' };
  const child = spawn(process.execPath, [CLI, 'serve'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  process.once('exit', () => child.kill());
  const exit = once(child, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    void exit.then(() => reject(new Error('the server did not start; run "npm run build" first')));
    createInterface(child.stdout).on('line', (line) => {
      const address = /listening on (http:[^"]+)/.exec(line)?.[1];
      if (address) resolve(address);
      if (line.startsWith('{"level":50')) console.error(line);
    });
  });
  return {
    url,
    async metric(name) {
      const text = await (await fetch(`${url}/metrics`)).text();
      return Number(new RegExp(`^${name} (.+)$`, 'm').exec(text)?.[1]);
    },
    peakBytes() {
      const children = `/proc/${child.pid}/task/${child.pid}/children`;
      const pids = existsSync(children) ? (readFileSync(children, 'utf8').match(/\d+/g) ?? []) : [];
      return [String(child.pid), ...pids].reduce((sum, pid) => sum + peakBytesOf(pid), 0);
    },
    async stop() {
      child.kill();
      await exit;
    },
  };
}
