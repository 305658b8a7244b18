import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { defaultProcesses, readServerConfig } from '../../server/config.ts';
import { Variables } from '../../server/variables.ts';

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
  ['TEXKILN_MEMORY_BUDGET', '2GB'],
  ['TEXKILN_VERIFY_SAMPLE', '5'],
  ['TEXKILN_LOG_LEVEL', 'loud'],
])('%s=%s is refused by name', (name, value) => {
  expect(() => readServerConfig({ [name]: value })).toThrow(`${name} cannot be "${value}": use`);
});

test('an unknown variable is named, but not one that another module reads or Kubernetes sets', () => {
  const others = ['JOB_TTL_SECONDS', 'DATA_DIR', 'SERVER', 'CACHE_DIR', 'SERVICE_HOST'];
  const env = Object.fromEntries(
    [...others, 'THREAD', 'MEMORY_LIMIT_BUDGET'].map((name) => [`TEXKILN_${name}`, '2']),
  );
  expect(readServerConfig({ ...env, TEXKILN_PORT: 'tcp://127.0.0.1:80' }).warnings).toEqual([
    'TEXKILN_THREAD is not a setting; did you mean TEXKILN_THREADS?',
    'TEXKILN_MEMORY_LIMIT_BUDGET is not a setting; did you mean TEXKILN_MEMORY_BUDGET?',
  ]);
});

test.each(['0.0.0.0', '::', '127.example.com'])(
  '%s needs keys, unless they are turned off by name',
  (HOST) => {
    expect(() => readServerConfig({ HOST })).toThrow(/TEXKILN_API_KEYS.*TEXKILN_AUTH=off/);
    expect(() => readServerConfig({ HOST, TEXKILN_API_KEYS: ' , ' })).toThrow(/needs API keys/);
    expect(readServerConfig({ HOST, TEXKILN_AUTH: 'off' }).service.apiKeys).toEqual([]);
    expect(readServerConfig({ HOST, TEXKILN_API_KEYS: 'a, b' }).service.apiKeys).toEqual(['a', 'b']);
  },
);

test.each(['localhost', '127.0.0.2', '::ffff:127.0.0.1'])('%s needs no key', (HOST) => {
  expect(readServerConfig({ HOST }).host).toBe(HOST);
});

test('a bad key is refused without being quoted', () => {
  expect(() => readServerConfig({ TEXKILN_API_KEYS: 'good,sécret' })).toThrow(/^key 2 of [^é]+$/);
});

test('origins are read as a browser sends them', () => {
  const originsOf = (TEXKILN_CORS_ORIGINS) => readServerConfig({ TEXKILN_CORS_ORIGINS }).service.corsOrigins;
  expect(originsOf('https://A.example:443/, http://localhost:3000')).toEqual([
    'https://a.example',
    'http://localhost:3000',
  ]);
  for (const bad of ['a.example', 'https://a.example/page', 'https://*.example'])
    expect(() => originsOf(bad)).toThrow(/TEXKILN_CORS_ORIGINS/);
});

test("the budget is half of the cgroup's limit", () => {
  const limit = vi.spyOn(process, 'constrainedMemory').mockReturnValue(2 ** 28);
  expect(readServerConfig({}).service.memoryBudget).toBe(2 ** 27);
  limit.mockRestore();
});

test.each([
  [2, 32, 1],
  [6, 32, 3],
  [16, 32, 8],
  [16, 3, 2],
  [16, 0.25, 1],
  [16, 63, 1],
  [96, 128, 1],
  [64, 32, 7],
])('%i cores and a budget of %d GiB, of 64 GiB in all, get %i processes', (cores, gib, processes) => {
  expect(defaultProcesses(gib * 2 ** 30, cores, 64 * 2 ** 30)).toBe(processes);
});

test('the manual lists every variable', () => {
  const manual = ['operations', 'jobs'].map((page) => readFileSync(`docs/${page}.md`, 'utf8')).join();
  const text = vi.spyOn(Variables.prototype, 'text');
  readServerConfig({});
  const names = text.mock.calls.flat();
  text.mockRestore();
  expect(names).toContain('TEXKILN_SHUTDOWN_SECONDS');
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
