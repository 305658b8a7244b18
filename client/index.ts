// The public interface of texkiln/client. Whatever is exported here is kept in every later release.

export type { GltfOptions } from '../assets/gltf/options.ts';
export type { GltfReport, GltfResult } from '../assets/gltf/report.ts';
export type { CompareReport } from '../core/compare-report.ts';
export { TexkilnError, type ErrorCode, type Warning } from '../core/errors.ts';
export type { Job, JobSpec } from '../core/job.ts';
export type { CompareOptions } from '../core/operations/compare.ts';
export type { VerifySpec } from '../core/operations/verify.ts';
export type { Report, Verification } from '../core/report.ts';
export type { Capabilities, Result } from '../engine/types.ts';
export type { Batches, BatchItem, BatchItemState, BatchPage, BatchState, BatchStatus } from './batches.ts';
export type { ClientOptions } from './connection.ts';
export { createClient, type Client, type ClientRunOptions } from './create-client.ts';
export type { ClientInput } from './form.ts';
