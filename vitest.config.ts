import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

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
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/integration/**'],
          // Files share their process's modules, and so one engine, whose shaders are then compiled once.
          isolate: false,
          // A software adapter on a busy runner is slow. Speed is judged by the benchmarks.
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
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
