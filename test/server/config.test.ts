import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { readServerConfig } from '../../server/config.ts';

test('unset and empty variables give the defaults', () => {
  expect(readServerConfig({ PORT: '', HOST: ' ' })).toMatchObject({
    host: '127.0.0.1',
    port: 8080,
    limits: DEFAULT_LIMITS,
    threads: undefined,
  });
});

test('variables are read', () => {
  const env = { HOST: '::1', PORT: '0', TEXKILN_THREADS: '3', TEXKILN_MAX_UPLOAD_BYTES: '1e6' };
  expect(readServerConfig(env)).toMatchObject({
    host: '::1',
    port: 0,
    threads: 3,
    limits: { ...DEFAULT_LIMITS, maxUploadBytes: 1e6 },
  });
});

test.each([
  ['PORT', '70000'],
  ['TEXKILN_THREADS', '0'],
  ['TEXKILN_MAX_SIZE', '65536'],
  ['TEXKILN_MAX_UPLOAD_BYTES', '10MB'],
  ['TEXKILN_LOG_LEVEL', 'loud'],
])('%s=%s is refused by name', (name, value) => {
  expect(() => readServerConfig({ [name]: value })).toThrow(`${name} cannot be "${value}": use`);
});

test('a near miss gives a warning, and an unrelated variable none', () => {
  expect(readServerConfig({ TEXKILN_THREAD: '2', TEXKILN_SERVICE_HOST: 'a' }).warnings).toEqual([
    'TEXKILN_THREAD is not a setting; did you mean TEXKILN_THREADS?',
  ]);
});
