import { once } from 'node:events';
import { crc32 } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { answerTo, checkerPng, expectProblem, ktx2Of, useService } from './service.ts';

const service = await useService();
const png = await checkerPng(64);

test('a posted PNG comes back as a full chain, averaged in linear light', async () => {
  const ktx = await ktx2Of(await service.post('', png));
  expect(ktx.levels).toHaveLength(7);
  expect([...ktx.levels[6].levelData]).toEqual([188, 188, 188, 255]);
});

test('query parameters are options, in any case', async () => {
  const ktx = await ktx2Of(await service.post('?role=DATA&levels=2&oddSizes=spd', png));
  expect(ktx.levels).toHaveLength(2);
  expect(ktx.levels[1].levelData[0]).toBe(128);
});

describe('bad input is refused, and the server goes on', () => {
  const huge = Buffer.from(png);
  huge.writeUInt32BE(100_000, 16);
  huge.writeUInt32BE(100_000, 20);
  huge.writeUInt32BE(crc32(huge.subarray(12, 29)), 29);

  test.each([
    ['empty', '', Buffer.alloc(0), 400, 'bad-request', /empty/],
    ['truncated', '', png.subarray(0, png.length - 60), 422, 'broken-file', /png/i],
    ['not an image', '', Buffer.from('<html>a login page</html>'), 415, 'unknown-file-type', /png/i],
    ['a header that claims 100000²', '', huge, 413, 'over-limit', /100000.*TEXKILN_MAX_SIZE/],
    ['a misspelt option', '?odd-size=spd', png, 400, 'bad-option', /"odd-size".*oddSizes/],
    ['a bad value', '?levels=many', png, 400, 'bad-option', /levels.*"many".*1 to 16/],
    ['a repeated option', '?levels=2&levels=3', png, 400, 'bad-option', /levels.*more than once/],
    ['another op', '?op=blur', png, 400, 'bad-option', /op.*"blur"/],
  ])('%s', async (_name, query, body, status, code, detail) => {
    await expectProblem(await service.post(query, body), status, code, detail);
    expect((await ktx2Of(await service.post('', png))).pixelWidth).toBe(64);
  });
});

describe('a client that disconnects', () => {
  test('cancels its running job', async () => {
    const body = await checkerPng(2048);
    service.runs.length = 0;
    const request = service.open('?backend=reference').end(body);
    await vi.waitUntil(() => service.runs.length > 0, { interval: 1, timeout: 60_000 });
    request.destroy();
    await expect(service.runs[0].result).rejects.toMatchObject({ name: 'AbortError' });
    await ktx2Of(await service.post('', png));
  });

  test.each([
    ['a file', 'image/png', ''],
    [
      'a form',
      'multipart/form-data; boundary=b',
      '--b\r\nContent-Disposition: form-data; name="image"\r\n\r\n',
    ],
  ])('while sending %s starts no job', async (_name, type, opening) => {
    service.runs.length = 0;
    const request = service.open('', { 'Content-Type': type, 'Content-Length': 1e6, Expect: '100-continue' });
    await once(request, 'continue');
    await new Promise((resolve) => request.write(Buffer.concat([Buffer.from(opening), png]), resolve));
    request.destroy();
    await ktx2Of(await service.post('', png));
    expect(service.runs).toHaveLength(1);
  });

  test('after its answer has cancelled nothing', async () => {
    await ktx2Of(await answerTo(service.open('').end(png)));
    expect(service.runs.at(-1).signal.aborted).toBe(false);
  });
});
