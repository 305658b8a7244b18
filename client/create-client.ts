import type { GltfOptions } from '../assets/gltf/options.ts';
import type { GltfReport, GltfResult } from '../assets/gltf/report.ts';
import type { CompareReport } from '../core/compare-report.ts';
import { refuse } from '../core/errors.ts';
import type { JobSpec } from '../core/job.ts';
import type { CompareOptions } from '../core/operations/compare.ts';
import type { VerifySpec } from '../core/operations/verify.ts';
import type { Report, Verification } from '../core/report.ts';
import type { Capabilities, Result } from '../engine/types.ts';
import { type Batches, batchesOn } from './batches.ts';
import { type ClientOptions, connect } from './connection.ts';
import { type ClientInput, formOf } from './form.ts';
import { resultOf, type ResultWith } from './result.ts';

export interface ClientRunOptions {
  /** Cancels the job on the server too. The call rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Files that the operation takes beside its inputs, by the name of their multipart part. */
  parts?: Record<string, ClientInput>;
}

/** `run`, `verify`, `compare` and `capabilities` take and give what an engine's do. */
export interface Client {
  run(job: JobSpec, inputs: readonly ClientInput[], options?: ClientRunOptions): Promise<Result>;
  verify(job: VerifySpec, inputs: readonly ClientInput[], options?: ClientRunOptions): Promise<Verification>;
  compare(
    options: CompareOptions,
    inputs: readonly ClientInput[],
    runOptions?: { signal?: AbortSignal },
  ): Promise<CompareReport>;
  /** Compresses the textures of a .glb, as `compressGltf` does. */
  gltf(model: ClientInput, options?: GltfOptions, runOptions?: { signal?: AbortSignal }): Promise<GltfResult>;
  capabilities(options?: { signal?: AbortSignal }): Promise<Capabilities>;
  readonly batches: Batches;
}

/** A report's difference image is sent as Base64. */
function withPicture<Of extends { difference?: { png: Uint8Array | string } }>(report: Of): Of {
  if (typeof report.difference?.png !== 'string') return report;
  const png = Uint8Array.from(atob(report.difference.png), (letter) => letter.charCodeAt(0));
  return { ...report, difference: { ...report.difference, png } };
}

function pathOf(job: JobSpec): string {
  if (typeof job?.op === 'string' && /^[a-z]+$/i.test(job.op)) return `v1/${job.op.toLowerCase()}`;
  refuse(`op cannot be ${JSON.stringify(job?.op)}: give a job such as { "op": "mips" }`);
}

/** Holds no connection of its own, so there is nothing to close. */
export function createClient(options: ClientOptions): Client {
  const connection = connect(options);

  async function fetchResult<Of>(
    path: string,
    body: FormData,
    signal?: AbortSignal,
  ): Promise<ResultWith<Of>> {
    const headers = { Accept: 'multipart/mixed' };
    const result = resultOf<Of>(await connection.send(path, { method: 'POST', headers, body, signal }));
    if (!result) throw connection.foreignAnswer();
    return result;
  }

  return {
    async run(job, inputs, { signal, parts } = {}) {
      return fetchResult<Report>(pathOf(job), formOf(job, inputs, parts), signal);
    },

    async gltf(model, given = {}, { signal } = {}) {
      return fetchResult<GltfReport>('v1/gltf', formOf(given, [], { model }), signal);
    },

    async verify(job, inputs, { signal, parts } = {}) {
      const call = { method: 'POST', body: formOf(job, inputs, parts), signal } as const;
      return withPicture(await connection.json<Verification>('v1/verify', call));
    },

    async compare(given, inputs, { signal } = {}) {
      const call = { method: 'POST', body: formOf(given, inputs), signal } as const;
      return withPicture(await connection.json<CompareReport>('v1/compare', call));
    },

    capabilities: ({ signal } = {}) => connection.json('v1/capabilities', { signal }),
    batches: batchesOn(connection),
  };
}
