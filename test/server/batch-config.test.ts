import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readBatchSettings } from '../../server/batch-config.ts';
import { readServerConfig } from '../../server/config.ts';
import { Variables } from '../../server/variables.ts';

const CLUSTER = {
  TEXKILN_REDIS_URL: 'redis://127.0.0.1:6379',
  TEXKILN_S3_ENDPOINT: 'http://127.0.0.1:8333',
  TEXKILN_S3_BUCKET: 'textures',
  TEXKILN_S3_ACCESS_KEY_ID: 'id',
  TEXKILN_S3_SECRET_ACCESS_KEY: 'secret',
};

const batchSettings = (env) => readServerConfig(env).batches;

test('batches are embedded unless Redis and S3 are both set', () => {
  expect(batchSettings({ TEXKILN_REDIS_URL: '' }).cluster).toBeUndefined();
  expect(batchSettings(CLUSTER).cluster.s3).toMatchObject({ prefix: 'texkiln/', region: 'us-east-1' });
  expect(() => batchSettings({ ...CLUSTER, TEXKILN_S3_BUCKET: '' })).toThrow(/need TEXKILN_S3_BUCKET$/);
});

test('credentials are given whole, or left to the provider chain', () => {
  const credentialsOf = (env) => batchSettings({ ...CLUSTER, ...env }).cluster.s3.credentials;
  const none = { TEXKILN_S3_ACCESS_KEY_ID: '', TEXKILN_S3_SECRET_ACCESS_KEY: '' };
  const token = { TEXKILN_S3_SESSION_TOKEN: 'token' };
  expect(credentialsOf(token)).toEqual({
    accessKeyId: 'id',
    secretAccessKey: 'secret',
    sessionToken: 'token',
  });
  expect(credentialsOf(none)).toBeUndefined();
  expect(() => credentialsOf({ TEXKILN_S3_SECRET_ACCESS_KEY: '' })).toThrow(
    /need TEXKILN_S3_SECRET_ACCESS_KEY$/,
  );
  expect(() => credentialsOf({ ...none, ...token })).toThrow(/TOKEN is set, .* TEXKILN_S3_ACCESS_KEY_ID/);
});

test('a bad URL is refused without being quoted', () => {
  expect(() => batchSettings({ ...CLUSTER, TEXKILN_REDIS_URL: 'redis://:hidden@127.0.0.1:port' })).toThrow(
    /^TEXKILN_REDIS_URL must look like (?!.*hidden)/,
  );
});

test('a misspelt variable is named', () => {
  expect(readServerConfig({ ...CLUSTER, TEXKILN_JOB_TTL_SECOND: '1' }).warnings).toEqual([
    'TEXKILN_JOB_TTL_SECOND is not a setting; did you mean TEXKILN_JOB_TTL_SECONDS?',
  ]);
});

test('the manual lists every variable', () => {
  const manual = readFileSync('docs/jobs.md', 'utf8');
  const env = new Variables({});
  readBatchSettings(env);
  expect(env.known.size).toBe(14);
  expect([...env.known].filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
