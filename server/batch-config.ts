import { resolve } from 'node:path';
import { refuse } from '../core/errors.ts';
import { parseOptions } from '../core/job.ts';
import { nearestName } from '../core/nearest-name.ts';
import { integer, number } from '../core/option-types.ts';
import type { BatchSettings } from '../jobs/service.ts';
import type { Environment } from './config.ts';

const NUMBERS = {
  TEXKILN_JOB_TTL_SECONDS: number(0.01, 1e9, { description: 'How long a batch is kept after it ends.' }),
  TEXKILN_JOB_CONCURRENCY: integer(0, 1024, { description: 'Items that this process runs at once.' }),
  TEXKILN_JOB_LEASE_SECONDS: number(1, 3600, { description: 'How long a silent process keeps its items.' }),
  TEXKILN_JOB_SWEEP_SECONDS: number(0.1, 86400, { description: 'Between looks at all stored batches.' }),
};

const CLUSTER_NEEDS = [
  'TEXKILN_REDIS_URL',
  'TEXKILN_S3_ENDPOINT',
  'TEXKILN_S3_BUCKET',
  'TEXKILN_S3_ACCESS_KEY_ID',
  'TEXKILN_S3_SECRET_ACCESS_KEY',
];
const CLUSTER_VARIABLES = [...CLUSTER_NEEDS, 'TEXKILN_S3_REGION', 'TEXKILN_S3_PREFIX'];

export const BATCH_VARIABLES = ['TEXKILN_DATA_DIR', ...Object.keys(NUMBERS), ...CLUSTER_VARIABLES];

/** An empty variable counts as unset, as it does in a compose file. */
function valueOf(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

function readCluster(env: Environment): BatchSettings['cluster'] {
  const given = CLUSTER_VARIABLES.find((name) => valueOf(env, name));
  if (!given) return undefined;
  const missing = CLUSTER_NEEDS.filter((name) => !valueOf(env, name)).join(', ');
  if (missing) refuse(`${given} is set, so batches also need ${missing}`);

  // No value is quoted, since a URL may hold a password.
  function checked(name: string, pattern: RegExp, form: string, fallback = ''): string {
    const value = valueOf(env, name) ?? fallback;
    if (pattern.test(value) && (!value.includes('://') || URL.canParse(value))) return value;
    refuse(`${name} must look like ${form}`);
  }
  const prefix = checked('TEXKILN_S3_PREFIX', /^[\w-]+(\/[\w-]+)*\/?$/, 'texkiln or team/texkiln', 'texkiln');
  return {
    redisUrl: checked('TEXKILN_REDIS_URL', /^rediss?:\/\/./, 'redis://HOST:6379 or rediss://HOST:6379'),
    s3: {
      endpoint: checked('TEXKILN_S3_ENDPOINT', /^https?:\/\/[^@?#]+$/, 'https://HOST or http://HOST:PORT'),
      bucket: checked('TEXKILN_S3_BUCKET', /^\w[\w.-]*$/, 'my-bucket'),
      prefix: prefix.replace(/\/?$/, '/'),
      region: checked('TEXKILN_S3_REGION', /^[\w-]+$/, 'us-east-1', 'us-east-1'),
      accessKeyId: valueOf(env, 'TEXKILN_S3_ACCESS_KEY_ID')!,
      secretAccessKey: valueOf(env, 'TEXKILN_S3_SECRET_ACCESS_KEY')!,
    },
  };
}

export function readBatchSettings(env: Environment): BatchSettings {
  const given = Object.keys(NUMBERS).map((name) => [name, valueOf(env, name)] as const);
  const values = parseOptions('the environment', NUMBERS, Object.fromEntries(given));
  const ttlSeconds = values.TEXKILN_JOB_TTL_SECONDS ?? 86400;
  return {
    dataFolder: resolve(valueOf(env, 'TEXKILN_DATA_DIR') ?? 'texkiln-data'),
    cluster: readCluster(env),
    ttlSeconds,
    concurrency: values.TEXKILN_JOB_CONCURRENCY ?? 2,
    leaseSeconds: values.TEXKILN_JOB_LEASE_SECONDS ?? 10,
    sweepSeconds: values.TEXKILN_JOB_SWEEP_SECONDS ?? Math.min(60, Math.max(1, ttlSeconds)),
  };
}

export function misspeltBatchVariables(env: Environment): string[] {
  return Object.keys(env)
    .filter((name) => /^TEXKILN_(JOB|S3_)/.test(name) && !BATCH_VARIABLES.includes(name))
    .map((name) => `${name} is not a setting; did you mean ${nearestName(name, BATCH_VARIABLES)}?`);
}
