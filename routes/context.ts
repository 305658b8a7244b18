// What server/ gives every route.

import type { FastifyReply } from 'fastify';
import type { Job } from '../core/job.ts';
import type { Input, Result, Verification } from '../engine/index.ts';
import type { Budget } from '../engine/runtime/index.ts';
import type { Spool } from './spool.ts';

export interface Files {
  inputs: Input[];
  parts: Record<string, Input>;
}

/** A request's files, which may be on disk. */
export interface Upload {
  byteLength: number;
  onDisk: boolean;
  load(): Promise<Files>;
}

/** A request's way through admission, in this order. Each step has a deadline, and ends if the client leaves. */
export interface Ticket {
  /** A body that is not `held` goes on to storage as it arrives, so it may be larger than the memory budget. */
  receive<Body>(read: (spool: Spool) => Promise<Body>, options?: { held: boolean }): Promise<Body>;
  /** Lends the files to `look`, which reads headers. What it returns must not keep them alive. */
  inspect<Value>(upload: Upload, look: (files: Files) => Promise<Value>): Promise<Value>;
  /** Waits for room for the files and `memoryBytes` more. It stays reserved until the answer has been sent. */
  run<Value>(
    upload: Upload,
    memoryBytes: number,
    work: (files: Files, signal: AbortSignal) => Promise<Value>,
  ): Promise<Value>;
  /** Frees the result and the files once the answer has been sent whole, and any work of `keepFor` has ended. */
  freeAfterwards(result: Result, files: Files): void;
  /** Keeps the upload until `work` has ended, though the request may be over. */
  keepFor(work: Promise<unknown>): void;
}

export interface FinishedJob {
  job: Job;
  upload: Upload;
  memoryBytes: number;
  result: Result;
}

declare module 'fastify' {
  interface FastifyInstance {
    /** Shared by all work of this server. */
    memoryBudget: Budget;
    /** Takes a place in the queue or throws `busy`. `handle` sends the answer; then all that it held is freed. */
    admit(reply: FastifyReply, handle: (ticket: Ticket) => Promise<void>): Promise<FastifyReply>;
    /** Gives an answer that needs no admission the deadlines of one that does. Call it just before sending. */
    watchDownload(reply: FastifyReply): void;
    /** Counts a job, and may check it in the background. It never rejects. */
    jobFinished(finished: FinishedJob, request: FastifyRequest): Promise<void>;
    /** Counts a verdict of the oracle. */
    verified(verification: Verification): void;
  }

  interface FastifyRequest {
    /** A hex digest of the API key, the same in every process, or `anonymous`. */
    clientId: string;
  }
}
