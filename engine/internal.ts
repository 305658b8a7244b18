// What our own command and service need of the engine beyond its public interface. None of it is exported to users.

// These change what a whole process shares, which a library must not do to its host.
export { blockUnusedLoaders } from '../codecs/pictures/sharp-loader.ts';
export { shareGpuAmong } from './backends/gpu/buffer-pool.ts';

export { discard } from '../codecs/discard.ts';
export { repaysGpu } from './backends/backends.ts';
export { openAdapter } from './backends/gpu/dawn.ts';
export { cachedDriver, installSoftwareDriver } from './backends/gpu/software-driver.ts';
export type { Threads } from './backends/tasks.ts';
export { estimateCompare } from './compare/compare.ts';
export { createEngineOn } from './create-engine.ts';
export { planExtraction } from './run/extract.ts';
export { checkDeadline, likelySeconds } from './run/time.ts';
export { runWithinBudget, shareOfBudget, type Estimate, type JobFiles } from './run/within-budget.ts';
export { estimateVerify } from './verify/estimate.ts';
export { compareWith, parseReport, type Comparison } from './verify/suite/baseline.ts';
export { htmlOf } from './verify/suite/html.ts';
export { junitOf, junitOfCases } from './verify/suite/junit.ts';
export { runSuite, type CaseResult, type SuiteReport } from './verify/suite/run.ts';
