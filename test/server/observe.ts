import { once } from 'node:events';
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { expect, onTestFinished, vi } from 'vitest';
import { startService } from '../routes/service.ts';

export const PATIENCE = { timeout: 60_000, interval: 10 };

export async function metricOf(url, name, headers = {}) {
  const lines = (await (await fetch(`${url}/metrics`, { headers })).text()).split('\n');
  const line = lines.find((text) => text.startsWith(`texkiln_${name} `));
  return Number(line?.split(' ').at(-1) ?? 0);
}

/** Spool files have no name, so only /proc shows them. */
export function openSpools() {
  if (!existsSync('/proc/self/fd')) return [];
  return readdirSync('/proc/self/fd')
    .map((fd) => {
      try {
        return readlinkSync(`/proc/self/fd/${fd}`);
      } catch {
        return '';
      }
    })
    .filter((path) => path.includes('texkiln-upload-'));
}

/** A service for one test. */
export async function serviceWith(settings = {}) {
  const service = await startService({}, settings);
  onTestFinished(() => service.close());
  const metric = (name) => metricOf(service.url, name);
  const reaches = (name, value) =>
    vi.waitFor(async () => expect(await metric(name), name).toBe(value), PATIENCE);
  return {
    ...service,
    metric,
    reaches,
    /** A request that has a slot in the queue, and has sent none of its body. */
    async invited(length, headers = {}) {
      const request = service.open('', { 'Content-Length': length, Expect: '100-continue', ...headers });
      await once(request, 'continue');
      return request;
    },
    async expectNothingHeld() {
      for (const name of ['queue_length', 'jobs_running', 'memory_reserved_bytes']) await reaches(name, 0);
      await vi.waitFor(() => expect(openSpools()).toEqual([]), PATIENCE);
    },
  };
}
