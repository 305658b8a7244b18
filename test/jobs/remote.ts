import { randomUUID } from 'node:crypto';
import { afterAll, onTestFinished } from 'vitest';
import { S3Store } from '../../jobs/s3/s3-store.ts';
import { startProcess } from './processes.ts';
import { startRedis, startSeaweedFs } from '../../fixtures/services/programs.ts';
import { startStorageProxy } from '../../fixtures/services/storage-proxy.ts';

/** Redis and SeaweedFS for the tests of one file. */
export async function useRemote() {
  const [redis, s3] = await Promise.all([startRedis(), startSeaweedFs()]);
  afterAll(() => Promise.all([redis.stop(), s3.stop()]));

  /** Under a prefix of its own. Its server runs no items, and by default sweeps only at its start. */
  function installation(sharedEnv = {}) {
    const prefix = `${randomUUID()}/`;
    const env = {
      ...s3.env,
      TEXKILN_REDIS_URL: redis.url,
      TEXKILN_S3_PREFIX: prefix,
      TEXKILN_JOB_SWEEP_SECONDS: '86400',
      TEXKILN_S3_TIMEOUT_SECONDS: String(s3.settings.timeoutSeconds),
      ...sharedEnv,
    };
    return {
      env,
      startServer: (own = {}) => startProcess('serve', { ...env, TEXKILN_JOB_CONCURRENCY: '0', ...own }),
      startWorker: (own = {}) => startProcess('worker', { ...env, ...own }),
      store: new S3Store({ ...s3.settings, prefix }),
    };
  }

  async function startProxy() {
    const proxy = await startStorageProxy(s3.settings.endpoint);
    onTestFinished(proxy.stop);
    return proxy;
  }
  return { redis, s3, installation, startProxy };
}
