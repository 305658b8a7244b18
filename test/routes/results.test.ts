import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { validKtx2 } from '../support/ktx.ts';
import { checkerPng, expectProblem, ktx2Of, rotatedJpeg, useService } from './service.ts';

const service = await useService();
const png = await checkerPng(8);

test('headers describe the file', async () => {
  const response = await service.post('?backend=cpu&verify', png);
  const bytes = new Uint8Array(await response.arrayBuffer());
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'image/ktx2',
    'content-length': `${bytes.length}`,
    'texkiln-backend': 'cpu',
    'texkiln-verify': 'pass',
    'server-timing': expect.stringMatching(/compute;dur=\d/),
    etag: `"${await (await service.engine.plan({ op: 'mips' }, [png])).key()}"`,
  });
  expect(response.headers.has('texkiln-warnings')).toBe(false);
  const levels = JSON.parse(response.headers.get('texkiln-levels'));
  expect(levels.map(({ width }) => width)).toEqual([8, 4, 2, 1]);
  expect(levels.map(({ offset, byteLength }) => bytes.slice(offset, offset + byteLength))).toEqual(
    validKtx2(bytes).levels.map(({ levelData }) => levelData),
  );
});

test('the ETag follows the input and the recipe', async () => {
  const etag = async (query, body) => {
    const response = await service.post(query, body);
    await ktx2Of(response);
    return response.headers.get('etag');
  };
  const first = await etag('', png);
  expect(await etag('?oddSizes=area', png)).toBe(first);
  expect(await etag('?levels=2', png)).not.toBe(first);
  expect(await etag('', await checkerPng(4))).not.toBe(first);
});

test.each([
  ['?format=bc1&zstd=3', false],
  ['?format=rgba16float&levels=1', false],
  ['?format=rgba16float', true],
  ['?role=normal', true],
  ['?backend=reference', true],
  ['?container=png&levels=1', true],
])('the ETag of %s is weak: %s', async (query, weak) => {
  const etag = (await service.post(query, png)).headers.get('etag');
  expect(etag).toMatch(weak ? /^W\/"\w{64}"$/ : /^"\w{64}"$/);
  const again = await service.post(query, png, { 'If-None-Match': etag });
  expect([again.status, again.headers.get('etag')]).toEqual([304, etag]);
});

test("an atlas's ETag follows the names in its index", async () => {
  const post = (name, headers = {}) => {
    const body = new FormData();
    body.append('image', new Blob([png]), name);
    return fetch(`${service.url}/v1/atlas?backend=reference`, { method: 'POST', body, headers });
  };
  const held = { 'If-None-Match': (await post('hall.png')).headers.get('etag') };
  expect([(await post('hall.png', held)).status, (await post('yard.png', held)).status]).toEqual([304, 200]);
});

test('warnings are named in a header, and fail a strict job', async () => {
  const jpeg = await rotatedJpeg();
  const response = await service.post('', jpeg);
  await ktx2Of(response);
  expect(response.headers.get('texkiln-warnings')).toMatch(/orientation/);
  await expectProblem(await service.post('?strict=true', jpeg), 422, 'strict-warning', /orientation/);
});

test('raw levels come largest first', async () => {
  const bytes = new Uint8Array(await (await service.post('?container=raw', png)).arrayBuffer());
  expect(bytes).toHaveLength(4 * (64 + 16 + 4 + 1));
  expect([...bytes.subarray(0, 8), ...bytes.subarray(-4)]).toEqual([
    0, 0, 0, 255, 255, 255, 255, 255, 188, 188, 188, 255,
  ]);
});

test('Accept: multipart/mixed gives the report beside the file', async () => {
  const response = await service.post('', png, { Accept: 'image/ktx2;q=0.5, multipart/mixed' });
  const [, boundary] = /^multipart\/mixed; boundary=(.+)$/.exec(response.headers.get('content-type'));
  const body = Buffer.from(await response.arrayBuffer()).toString('latin1');
  const [preamble, report, file, closing] = `\r\n${body}`.split(`\r\n--${boundary}`);
  const content = (part) => part.slice(part.indexOf('\r\n\r\n') + 4);
  expect([preamble, closing]).toEqual(['', '--\r\n']);
  expect(JSON.parse(content(report))).toMatchObject({ op: 'mips', options: { oddSizes: 'area' } });
  expect(validKtx2(new Uint8Array(Buffer.from(content(file), 'latin1'))).levels).toHaveLength(4);

  await ktx2Of(await service.post('', png, { Accept: 'multipart/mixed;q=0, */*' }));
});

async function stalledDownload() {
  const served = once(service.app.server, 'request');
  const request = service.open('?format=rgba32float&levels=1').end(await checkerPng(2048));
  const [[, outgoing], [incoming]] = await Promise.all([served, once(request, 'response')]);
  // Time in which a server without back-pressure would queue the whole 64 MiB.
  await setTimeout(300);
  return { outgoing, incoming };
}

test('a slow reader holds the stream back, and then gets all of it', async () => {
  const { outgoing, incoming } = await stalledDownload();
  expect(outgoing.writableEnded).toBe(false);
  expect(outgoing.writableLength).toBeLessThan(2 ** 22);
  expect(validKtx2(await buffer(incoming)).levels[0].levelData.length).toBe(2 ** 26);
});

test('a reader that leaves half-way frees its response', async () => {
  const { outgoing, incoming } = await stalledDownload();
  incoming.destroy();
  await vi.waitUntil(() => outgoing.destroyed, { timeout: 60_000 });
  expect((await ktx2Of(await service.post('', png))).pixelWidth).toBe(8);
});
