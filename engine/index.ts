// The public interface. Whatever is exported here is kept in every later release.

export { TexkilnError, type ErrorCode, type Warning } from '../core/errors.ts';
export type { TexelFormatName as FormatName } from '../core/formats.ts';
export type { Job, JobSpec } from '../core/job.ts';
export type { Limits } from '../core/limits.ts';
export type { VerifySpec } from '../core/operations/verify.ts';
export type {
  BadTexel,
  LevelInfo,
  LevelVerdict,
  Report,
  Verification,
  VerifyReport,
} from '../core/report.ts';
export { createEngine } from './create-engine.ts';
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
