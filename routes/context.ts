// What server/ gives every route.

import type { FastifyReply } from 'fastify';
import type { Job } from '../core/job.ts';
import type { Result, Verification } from '../engine/index.ts';
import type { Estimate, JobFiles } from '../engine/internal.ts';
import type { Release, Semaphore } from '../engine/runtime/index.ts';
import type { Spool } from './spool.ts';

export interface UploadedFile {
  name?: string;
  /** The whole of a buffer that only this request has. */
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Files {
  inputs: UploadedFile[];
  parts: Record<string, UploadedFile>;
}

/** A request's files, which may be on disk. */
export type Upload = JobFiles<Files>;

/** A request's way through admission, in this order. Each step has a deadline, and ends if the client leaves. */
export interface RequestScope {
  /** A body that is not `held` goes on to storage as it arrives, so it may be larger than the memory budget. */
  receive<Body>(read: (spool: Spool) => Promise<Body>, options?: { held: boolean }): Promise<Body>;
  /** For `runWithinBudget`. With a plan it also waits for a worker, and refuses a job over the whole budget. */
  reserve(bytes: number, plan?: Estimate): Promise<Release>;
  /** Runs the engine. The worker is given back afterwards, and the memory stays reserved. */
  compute<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value>;
  /** Waits for the answer to go out. False if it was cut short. */
  sent(): Promise<boolean>;
  /** Keeps the upload until `work` has ended, though the request may be over. */
  keepUploadFor(work: Promise<unknown>): void;
}

export interface FinishedJob {
  job: Job;
  upload: Upload;
  memoryBytes: number;
  workingBytes: number;
  result: Result;
}

declare module 'fastify' {
  interface FastifyInstance {
    /** Shared by all work of this server. */
    memoryBudget: Semaphore;
    /** Takes a slot in the queue or throws `busy`. `handle` sends the answer; then all that it held is freed. */
    admit(reply: FastifyReply, handle: (scope: RequestScope) => Promise<void>): Promise<FastifyReply>;
    /** Gives an answer that needs no admission the deadlines of one that does. Call it just before sending. */
    watchDownload(reply: FastifyReply): void;
    /** Counts a job, and may check it in the background. It settles when the result may be released. */
    jobFinished(finished: FinishedJob, request: FastifyRequest, scope: RequestScope): Promise<void>;
    /** Counts a verdict of the oracle. */
    verified(verification: Verification): void;
  }

  interface FastifyRequest {
    /** A hex digest of the API key, the same in every process, or `anonymous`. */
    clientId: string;
  }
}
