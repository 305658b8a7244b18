import { createHash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { namesInputs } from '../core/job-traits.ts';
import type { Job } from '../core/job.ts';
import type { JobPlan } from '../engine/index.ts';

/**
 * The result's key, then a digest of the inputs' names where the report lists them. It is weak where another server
 * might give other bytes.
 */
export async function etagOf(job: Job, plan: JobPlan, names: (string | undefined)[]): Promise<string> {
  const suffix = namesInputs(job)
    ? `-${createHash('sha256').update(JSON.stringify(names)).digest('hex').slice(0, 32)}`
    : '';
  return `${plan.exact ? '' : 'W/'}"${await plan.key()}${suffix}"`;
}

export function weakened(etag: string): string {
  return etag.startsWith('W/') ? etag : `W/${etag}`;
}

/** If-None-Match compares weakly. */
export function clientHas({ headers }: FastifyRequest, etag: string): boolean {
  return (headers['if-none-match'] ?? '').split(',').some((tag) => weakened(tag.trim()) === weakened(etag));
}
