import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { createEngine } from '../../engine/index.ts';
import { buildApp } from '../../server/app.ts';
import { checkerPng, expectProblem, formOf } from './service.ts';

let engine, app, url, image, asData;
beforeAll(async () => {
  engine = await createEngine({ threads: 1 });
  app = await buildApp({ engine, limits: DEFAULT_LIMITS });
  url = await app.listen({ host: '127.0.0.1', port: 0 });
  image = await checkerPng(8);
  asData = (
    await engine.run({ op: 'mips', role: 'data', container: 'raw', backend: 'cpu' }, [image])
  ).bytes();
});
afterAll(async () => {
  app.server.closeAllConnections();
  await app.close();
  await engine.close();
});

const post = (query, body, headers = {}) =>
  fetch(`${url}/v1/verify${query}`, { method: 'POST', body, headers });
const reportOf = async (query, body) => {
  const response = await post(query, body);
  expect(response.status).toBe(200);
  return response.json();
};

test('checks mips on the gpu by default, and never vouches for the oracle', async () => {
  const report = await reportOf('', image);
  expect(report).toMatchObject({ status: 'pass', op: 'mips', backend: 'gpu' });
  expect(report.levels.map(({ texels }) => texels)).toEqual([64, 16, 4, 1]);
  expect(await reportOf('?backend=reference', image)).toMatchObject({
    status: 'not-independent',
    levels: [],
  });
});

test('takes the operation from the spec part, and its options from both places', async () => {
  const form = formOf(['image', image], ['spec', '{"op":"hiz","match":"conservative"}']);
  expect(await reportOf('?depth=reversed&backend=cpu', form)).toMatchObject({ status: 'pass', op: 'hiz' });
  await expectProblem(await post('?op=mips', form), 400, 'bad-option', /op is "mips" in the URL/);
  await expectProblem(await post('?match=exact', form), 400, 'bad-option', /match differs/);
  await expectProblem(await post('', formOf(['spec', '[]'])), 400, 'bad-request', /not an object/);
  await expectProblem(await post('', formOf(['spec', '{}'])), 400, 'bad-request', /no "candidate" part/);
});

test('answers 200 for a candidate that fails, with the difference in the report or alone', async () => {
  const form = formOf(['image', image], ['candidate', asData]);
  const report = await reportOf('?difference', form);
  expect(report).toMatchObject({ status: 'fail', alternatives: [{ options: { role: 'data' } }] });
  const response = await post('', form, { accept: 'image/png' });
  expect(response.headers.get('texkiln-verify')).toBe('fail');
  expect(response.headers.get('texkiln-difference')).toBe('{"level":1,"layer":0}');
  const png = Buffer.from(await response.arrayBuffer());
  expect(png.toString('base64')).toBe(report.difference.png);
  expect(await sharp(png).metadata()).toMatchObject({ width: 4, height: 4 });
});

test('a sampled verdict says so in its report and in a header, and verify=full has neither', async () => {
  const sky = new Uint8Array(new Float32Array(4 * 8 * 4).fill(1).buffer);
  const query = 'op=envmap&faceSize=66&levels=1&rawFormat=rgba32float&rawWidth=8&rawHeight=4';
  const post = (path) => fetch(`${url}/v1/${path}`, { method: 'POST', body: sky });
  const sampled = await post(`verify?${query}`);
  const { status, sampled: counts } = await sampled.json();
  expect([status, counts.of]).toEqual(['pass', 6 * 66 * 66]);
  expect(sampled.headers.get('Texkiln-Verify-Sampled')).toBe(`${counts.texels}/${counts.of}`);
  const headers = async (verify) => (await post(`envmap?${query}&verify=${verify}`)).headers;
  expect((await headers('true')).get('Texkiln-Verify-Sampled')).toBe(`${counts.texels}/${counts.of}`);
  const full = await headers('full');
  expect([full.get('Texkiln-Verify'), full.get('Texkiln-Verify-Sampled')]).toEqual(['pass', null]);
});
