// The public interface. Whatever is exported here is kept in every later release.

import { createEngineOn } from './create-engine.ts';
import type { Engine, EngineOptions } from './types.ts';

export type { CompareReport } from '../core/compare-report.ts';
export { TexkilnError, type ErrorCode, type Warning } from '../core/errors.ts';
export type { TexelFormatName as FormatName } from '../core/formats.ts';
export type { Job, JobSpec } from '../core/job.ts';
export type { Limits } from '../core/limits.ts';
export type { CompareOptions } from '../core/operations/compare.ts';
export type { VerifySpec } from '../core/operations/verify.ts';
export type {
  BadTexel,
  BlockFailure,
  BlockVerdict,
  LevelInfo,
  LevelVerdict,
  Report,
  Verification,
  VerifyReport,
} from '../core/report.ts';
export { createSampler, type Sampler } from './sampler.ts';
export type {
  Capabilities,
  Engine,
  EngineOptions,
  Health,
  Input,
  JobPlan,
  Result,
  RunOptions,
  SourceInfo,
} from './types.ts';

/** Nothing is opened until a job needs it. An idle engine does not keep the process alive. */
export function createEngine(options: EngineOptions = {}): Promise<Engine> {
  return createEngineOn(undefined, options);
}
