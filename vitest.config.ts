import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** A software adapter on a busy runner is slow. Speed is judged by the benchmarks. */
const UNIT_TIMEOUTS = { testTimeout: 180_000, hookTimeout: 180_000 };

/** These measure or change what belongs to a whole process. */
const OWN_PROCESS = ['test/server/*.test.ts', 'test/codecs/pictures/sharp-loader.test.ts'];

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    // Processes, because a thread cannot set the variables that the Vulkan loader reads.
    pool: 'forks',
    // The default leaves a core idle, which on a two-core runner is half of them.
    maxWorkers: Math.min(availableParallelism(), 8),
    projects: [
      {
        test: {
          ...UNIT_TIMEOUTS,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/integration/**', ...OWN_PROCESS],
          // Files share their process's modules, and so one engine, whose shaders are then compiled once.
          isolate: false,
        },
      },
      { test: { ...UNIT_TIMEOUTS, name: 'process', include: OWN_PROCESS } },
      {
        test: {
          name: 'integration',
          include: ['test/integration/**/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
