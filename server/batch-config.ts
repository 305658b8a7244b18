import { resolve } from 'node:path';
import { refuse } from '../core/errors.ts';
import type { S3Settings } from '../jobs/s3/s3-client.ts';
import type { BatchSettings } from '../jobs/service.ts';
import type { Variables } from './variables.ts';

const CLUSTER_NEEDS = ['TEXKILN_REDIS_URL', 'TEXKILN_S3_ENDPOINT', 'TEXKILN_S3_BUCKET'];
const CREDENTIALS = ['TEXKILN_S3_ACCESS_KEY_ID', 'TEXKILN_S3_SECRET_ACCESS_KEY', 'TEXKILN_S3_SESSION_TOKEN'];
const CLUSTER_VARIABLES = [
  ...CLUSTER_NEEDS,
  ...CREDENTIALS,
  'TEXKILN_S3_REGION',
  'TEXKILN_S3_PREFIX',
  'TEXKILN_S3_TIMEOUT_SECONDS',
];

function readCredentials(env: Variables): S3Settings['credentials'] {
  const [accessKeyId, secretAccessKey, sessionToken] = CREDENTIALS.map((name) => env.text(name));
  if (accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey, sessionToken };
  const given = CREDENTIALS.find((name) => env.text(name));
  if (!given) return undefined;
  const missing = CREDENTIALS.slice(0, 2).filter((name) => !env.text(name));
  refuse(`${given} is set, so batches also need ${missing.join(', ')}`);
}

function readCluster(env: Variables): BatchSettings['cluster'] {
  const given = CLUSTER_VARIABLES.find((name) => env.text(name));
  if (!given) return undefined;
  const missing = CLUSTER_NEEDS.filter((name) => !env.text(name)).join(', ');
  if (missing) refuse(`${given} is set, so batches also need ${missing}`);

  // No value is quoted, since a URL may hold a password.
  function checked(name: string, pattern: RegExp, form: string, fallback = ''): string {
    const value = env.text(name) ?? fallback;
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
      timeoutSeconds: env.number('TEXKILN_S3_TIMEOUT_SECONDS', 0.1, 3600) ?? 20,
      credentials: readCredentials(env),
    },
  };
}

export function readBatchSettings(env: Variables): BatchSettings {
  const ttlSeconds = env.number('TEXKILN_JOB_TTL_SECONDS', 0.01, 1e9) ?? 86400;
  return {
    dataFolder: resolve(env.text('TEXKILN_DATA_DIR') ?? 'texkiln-data'),
    cluster: readCluster(env),
    ttlSeconds,
    concurrency: env.integer('TEXKILN_JOB_CONCURRENCY', 0, 1024) ?? 2,
    leaseSeconds: env.number('TEXKILN_JOB_LEASE_SECONDS', 1, 3600) ?? 10,
    sweepSeconds:
      env.number('TEXKILN_JOB_SWEEP_SECONDS', 0.1, 86400) ?? Math.min(60, Math.max(1, ttlSeconds)),
  };
}
