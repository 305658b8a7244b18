import { expect, test } from 'vitest';
import { compressGltf } from '../../assets/gltf/index.ts';
import { createClient } from '../../client/index.ts';
import { paint, quadModel } from '../support/gltf.ts';
import { expectProblem, formOf, startService, useService } from './service.ts';

const { url, engine, app } = await useService({ maxSize: 64, maxLayers: 4 }, { verifySample: 1 });
const picture = (side) => paint(side, side, (x, y) => [16 * x, 16 * y, x * y, 255].map((code) => code % 256));
const modelOf = (side) =>
  quadModel((material, texture) =>
    material.setBaseColorTexture(texture(picture(16))).setOcclusionTexture(texture(picture(side))),
  ).glb();
const glb = await modelOf(8);
const post = (query, body, to = url) => fetch(`${to}/v1/gltf${query}`, { method: 'POST', body });
const gltfOf = (rest) => JSON.stringify({ asset: { version: '2.0' }, ...rest });

test("a bare body, a form and the client all give the library's model", async () => {
  const options = { effort: { default: 'fast', occlusionTexture: 'best' } } as const;
  const local = await compressGltf(engine, glb, options);
  expect(local.report.images.map((image) => image.options.effort)).toEqual(['fast', 'best']);

  const bare = await post('?effort=fast,occlusion=best', glb);
  const form = await post('', formOf(['spec', JSON.stringify(options)], ['model', glb]));
  for (const response of [bare, form]) {
    const { totals, download } = local.report;
    expect(response.headers.get('content-type')).toBe('model/gltf-binary');
    expect(JSON.parse(response.headers.get('texkiln-sizes'))).toEqual({ totals, download });
    expect(Buffer.from(await response.arrayBuffer())).toEqual(Buffer.from(local.bytes()));
  }
  const remote = await createClient({ url }).gltf(glb, options);
  expect(Buffer.from(remote.bytes())).toEqual(Buffer.from(local.bytes()));
  expect(remote.report).toMatchObject({ totals: local.report.totals, images: [{ image: 0 }, { image: 1 }] });
});

test("a model's textures are counted and spot-checked as jobs", async () => {
  await (await post('', glb)).arrayBuffer();
  const metrics = () => app.metrics.registry.metrics();
  expect(await metrics()).toMatch(/^texkiln_jobs_total\{op="mips"/m);
  await expect.poll(metrics, { timeout: 20_000 }).toMatch(/source="sample",status="pass"/);
  expect(await metrics()).not.toMatch(/source="sample",status="(fail|differs)"/);
});

const usedAs = (alphaCutoff) => ({
  alphaMode: 'MASK',
  alphaCutoff,
  pbrMetallicRoughness: { baseColorTexture: { index: 0 } },
});
const dataUri = `data:image/png;base64,${picture(4).toString('base64')}`;

test.for([
  ['a bad slot', '?quality=nromal=3', glb, 400, 'bad-option', /"nromal" is no texture slot/],
  ['two files', '', formOf(['model', glb], ['image', glb]), 400, 'bad-request', /takes one file/],
  ['a picture', '', picture(4), 422, 'broken-file', /not glTF/],
  [
    'a named file',
    '',
    gltfOf({ images: [{ uri: 'package.json' }] }),
    415,
    'unsupported-file',
    /was not given/,
  ],
  ['a wrong type', '', gltfOf({ textures: [null] }), 422, 'broken-file', /^textures\.0 is not/],
  [
    'deep JSON',
    '',
    gltfOf({ extras: JSON.parse('['.repeat(300) + ']'.repeat(300)) }),
    422,
    'broken-file',
    /nests/,
  ],
  ['long JSON', '', gltfOf({ extras: ' '.repeat(8 << 20) }), 413, 'over-limit', /JSON has \d+ bytes/],
  ['a large image', '', await modelOf(68), 413, 'over-limit', /^image \d: width 68/],
  [
    'too many textures',
    '',
    gltfOf({
      images: [{ uri: dataUri }],
      textures: [{ source: 0 }],
      materials: [0.1, 0.2, 0.3, 0.4, 0.5].map(usedAs),
    }),
    413,
    'over-limit',
    /texture count 5/,
  ],
  ['a floor that is missed', '?minPsnr=baseColor=99', glb, 422, 'low-psnr', /^image \d: level/],
] as const)('%s is refused', async ([, query, body, status, code, detail]) => {
  await expectProblem(await post(query, body), status, code, detail);
});

test('a model that cannot meet the deadline is refused before any work', async () => {
  const service = await startService({}, { runSeconds: 0.01 });
  try {
    const response = await post('?size=4096x4096&backend=cpu', glb, service.url);
    await expectProblem(response, 413, 'over-limit', /over the deadline/);
    expect(service.runs).toEqual([]);
  } finally {
    await service.close();
  }
});

test('OpenAPI describes the route', async () => {
  const { paths } = await (await fetch(`${url}/openapi.json`)).json();
  const { parameters, requestBody, responses } = paths['/v1/gltf'].post;
  expect(parameters).toContainEqual(expect.objectContaining({ name: 'quality', schema: { type: 'string' } }));
  expect(requestBody.content['multipart/form-data'].schema.required).toEqual(['model']);
  expect(responses[200].content).toHaveProperty(['model/gltf-binary']);
});
