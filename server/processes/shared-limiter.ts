// The two ends of the limiter that the primary process keeps for its children.

import type { Release, Semaphore } from '../../engine/runtime/index.ts';
import type { ServiceSettings } from '../config.ts';
import { createSemaphores, type Limiter, type SemaphoreName } from '../limiter.ts';
import type { LimiterCalls } from './calls.ts';
import type { Remote } from './channel.ts';

/** Keeps one child's permits. */
export function serveLimiter(limiter: Limiter): LimiterCalls & { releaseAll(): void } {
  const permits = new Map<number, AbortController>();

  async function hold(
    permit: number,
    get: (end: AbortSignal) => Promise<Release | undefined>,
  ): Promise<boolean> {
    const end = new AbortController();
    permits.set(permit, end);
    const giveBack = await get(end.signal).catch(() => undefined);
    if (!giveBack) permits.delete(permit);
    else if (end.signal.aborted) giveBack();
    else end.signal.addEventListener('abort', giveBack);
    return permits.has(permit);
  }

  function release(permit: number): void {
    permits.get(permit)?.abort();
    permits.delete(permit);
  }

  return {
    acquire: (permit, name, weight) => hold(permit, (end) => limiter.semaphores[name].acquire(weight, end)),
    tryAcquire: (permit, name) => hold(permit, () => limiter.tryAcquire(name)),
    release,
    releaseAll: () => [...permits.keys()].forEach(release),
    countRequest: (client) => limiter.countRequest(client),
  };
}

/** Its semaphores have the whole server's sizes. Their `used` and `waiting` count this process alone. */
export function remoteLimiter(primary: Remote<LimiterCalls>, settings: ServiceSettings): Limiter {
  let lastPermit = 0;
  const release = (permit: number): void => void primary.release(permit);

  function remoteSemaphore(size: number, name: SemaphoreName): Semaphore {
    const semaphore = { size, used: 0, waiting: 0, acquire };
    async function acquire(wanted: number, signal?: AbortSignal): Promise<Release> {
      signal?.throwIfAborted();
      let weight = Math.min(wanted, size);
      const permit = ++lastPermit;
      const giveUp = (): void => release(permit);
      signal?.addEventListener('abort', giveUp);
      semaphore.waiting++;
      await primary.acquire(permit, name, weight);
      semaphore.waiting--;
      signal?.removeEventListener('abort', giveUp);
      signal?.throwIfAborted();
      semaphore.used += weight;
      return () => {
        semaphore.used -= weight;
        weight = 0;
        release(permit);
      };
    }
    return semaphore;
  }

  return {
    semaphores: createSemaphores(settings, remoteSemaphore),
    async tryAcquire(name) {
      const permit = ++lastPermit;
      return (await primary.tryAcquire(permit, name)) ? () => release(permit) : undefined;
    },
    countRequest: async (client) => (await primary.countRequest(client)) ?? { requests: 1, secondsLeft: 1 },
  };
}
