import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BATCH_VARIABLES, misspeltBatchVariables, readBatchSettings } from '../../server/batch-config.ts';

const CLUSTER = {
  TEXKILN_REDIS_URL: 'redis://127.0.0.1:6379',
  TEXKILN_S3_ENDPOINT: 'http://127.0.0.1:8333',
  TEXKILN_S3_BUCKET: 'textures',
  TEXKILN_S3_ACCESS_KEY_ID: 'id',
  TEXKILN_S3_SECRET_ACCESS_KEY: 'secret',
};

test('batches are embedded unless Redis and S3 are both set', () => {
  expect(readBatchSettings({ TEXKILN_REDIS_URL: '' }).cluster).toBeUndefined();
  expect(readBatchSettings(CLUSTER).cluster.s3).toMatchObject({ prefix: 'texkiln/', region: 'us-east-1' });
  expect(() => readBatchSettings({ ...CLUSTER, TEXKILN_S3_BUCKET: '' })).toThrow(/need TEXKILN_S3_BUCKET$/);
});

test('a bad URL is refused without being quoted', () => {
  expect(() =>
    readBatchSettings({ ...CLUSTER, TEXKILN_REDIS_URL: 'redis://:hidden@127.0.0.1:port' }),
  ).toThrow(/^TEXKILN_REDIS_URL must look like (?!.*hidden)/);
});

test('a misspelt variable is named', () => {
  expect(misspeltBatchVariables({ ...CLUSTER, TEXKILN_JOB_TTL_SECOND: '1' })).toEqual([
    'TEXKILN_JOB_TTL_SECOND is not a setting; did you mean TEXKILN_JOB_TTL_SECONDS?',
  ]);
});

test('the manual lists every variable', () => {
  const manual = readFileSync('docs/jobs.md', 'utf8');
  expect(BATCH_VARIABLES.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
