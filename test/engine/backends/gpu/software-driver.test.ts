import { afterEach, expect, test, vi } from 'vitest';
import { cachedDriver, installSoftwareDriver } from '../../../../engine/backends/gpu/software-driver.ts';

afterEach(() => vi.unstubAllEnvs());

test.runIf(process.platform === 'linux')(
  'a user without a home has no cache, and is told how to name one',
  async () => {
    vi.stubEnv('HOME', '');
    vi.stubEnv('XDG_CACHE_HOME', '');
    expect(cachedDriver()).toBeUndefined();
    await expect(installSoftwareDriver()).rejects.toThrow('set XDG_CACHE_HOME');
  },
);
