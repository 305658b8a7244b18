import Fastify from 'fastify';
import { expect, test } from 'vitest';
import { manifestSchema } from '../../../assets/manifest/schema.ts';

test('a JSON Schema validator accepts right manifests and refuses wrong ones', async () => {
  const customOptions = {
    removeAdditional: false,
    coerceTypes: false,
    strictTypes: false,
    code: { optimize: false },
  };
  const app = Fastify({ ajv: { customOptions } }).post(
    '/',
    { schema: { body: manifestSchema() } },
    () => 'valid',
  );
  const verdict = async (job, top = {}) => {
    const payload = { version: 1, jobs: [{ input: '*.png', output: 'a.ktx2', ...job }], ...top };
    return (await app.inject({ method: 'POST', url: '/', payload })).statusCode;
  };
  const right = [
    [{ op: 'brdf', input: undefined, size: 64 }],
    [{ op: 'gltf', preset: 'web', quality: { normalTexture: 80 }, fallback: true }],
    [
      { variants: ['web'], budget: { bytes: '2 MB' } },
      { variants: { web: { zstd: 3, budget: { gpuBytes: 9 } }, raw: null } },
    ],
    [{ constants: { 2: 0, normalMap: 'flat' } }, { budget: { bytes: 1 } }],
    [{ op: 'mips', role: 'normal', zstd: null, parts: { normalMap: 'n.png' } }],
    [{ depth: 'reversed' }, { defaults: { op: 'hiz', zstd: 3 } }],
  ];
  const wrong = [
    [{ op: 'brdf' }],
    [{ op: 'mips', input: undefined }],
    [{ op: 'gltf', role: 'data' }],
    [{}, { variants: { web: { sise: 'half' } } }],
    [{ budget: { bytes: 'lots' } }],
    [{ rol: 'data' }],
    [{ op: 'pack', depth: 'reversed' }],
    [{ levels: 99 }],
    [{}, { version: 2 }],
  ];
  for (const [job, top] of right) expect(await verdict(job, top)).toBe(200);
  for (const [job, top] of wrong) expect(await verdict(job, top)).toBe(400);
});
