import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { answerTo, checkerPng, expectProblem, formOf, ktx2Of, useService } from './service.ts';

const png = await checkerPng(16);
// Over the 1 MiB at which fastify and its multipart plugin stop by default, and exactly at our limit.
const large = await checkerPng(700, 0);
const service = await useService({ maxUploadBytes: large.length });
const tooLarge = Buffer.concat([large, Buffer.alloc(1)]);

describe('a bare file', () => {
  test.each([
    undefined,
    '',
    'png',
    'image/jpeg',
    'application/x-www-form-urlencoded',
    'application/json',
    'text/plain; charset=utf-8',
    'multipart/form-data',
  ])('is read under Content-Type %j', async (type) => {
    const request = service.open('', type === undefined ? {} : { 'Content-Type': type }).end(png);
    expect((await ktx2Of(await answerTo(request))).pixelWidth).toBe(16);
  });

  test('arrives whole from many small chunks', async () => {
    const request = service.open('');
    for (let at = 0; at < large.length; at += 1000) request.write(large.subarray(at, at + 1000));
    await ktx2Of(await answerTo(request.end()));
    expect(large.equals(service.runs.at(-1).uploaded)).toBe(true);
  });
});

describe('a form', () => {
  const FORM_TYPE = { 'Content-Type': 'multipart/form-data; boundary=b' };
  const unclosed = Buffer.concat([
    Buffer.from('--b\r\nContent-Disposition: form-data; name="image"\r\n\r\n'),
    large,
  ]);

  test.each([
    ['before the image', formOf(['spec', '{"levels":2}'], ['image', png])],
    ['after the image', formOf(['image', png], ['spec', '{"op":"mips","levels":"2"}'])],
    ['as a file with a BOM', formOf(['spec', Buffer.from('\uFEFF{"levels":2}\r\n')], ['image', png])],
    ['that repeats the query', formOf(['spec', '{"levels":2,"role":"Data"}'], ['image', png])],
  ])('takes a spec %s', async (_name, form) => {
    const ktx = await ktx2Of(await service.post('?role=data', form));
    expect(ktx.levels).toHaveLength(2);
    expect(ktx.levels[1].levelData[0]).toBe(128);
  });

  test('keeps a large part without a file name whole', async () => {
    await ktx2Of(await service.post('', Buffer.concat([unclosed, Buffer.from('\r\n--b--\r\n')]), FORM_TYPE));
    expect(large.equals(service.runs.at(-1).uploaded)).toBe(true);
  });

  test('hands the engine its images in order, with their names', async () => {
    const form = new FormData();
    for (const name of ['b.png', 'ä.png']) form.append('image', new Blob([png]), name);
    await (await service.post('', form)).arrayBuffer();
    expect(service.runs.at(-1).inputs.map(({ name }) => name)).toEqual(['b.png', 'ä.png']);
  });

  test.each([
    ['no image', formOf(['spec', '{}']), 'bad-request', /no "image" part/],
    ['an unknown part', formOf(['file', large]), 'bad-request', /"file".*"image"/],
    ['two specs', formOf(['spec', '{}'], ['spec', '{}'], ['image', png]), 'bad-request', /two spec/],
    ['a spec that is not JSON', formOf(['spec', 'levels=2'], ['image', png]), 'bad-request', /not JSON/],
    ['a spec that is a list', formOf(['spec', '[]'], ['image', png]), 'bad-request', /not an object/],
    ['a misspelt option', formOf(['spec', '{"level":2}'], ['image', png]), 'bad-option', /mean levels/],
    ['a contradiction', formOf(['spec', '{"levels":2}'], ['image', png]), 'bad-option', /3 in the URL but 2/],
  ])('with %s is refused', async (_name, form, code, detail) => {
    await expectProblem(await service.post('?levels=3', form), 400, code, detail);
  });

  test.each([
    ['cut short', unclosed],
    ['without its boundary', png],
  ])('%s is refused', async (_name, body) => {
    await expectProblem(await service.post('', body, FORM_TYPE), 400, 'bad-request', /multipart/);
  });
});

test('a form cut at any byte before its closing boundary starts no job', async () => {
  const whole = new Response(formOf(['image', png], ['spec', '{"levels":2}']));
  const headers = { 'Content-Type': whole.headers.get('content-type') };
  const bytes = new Uint8Array(await whole.arrayBuffer());
  service.runs.length = 0;
  for (let length = 0; length < bytes.length - '--\r\n'.length; length++) {
    await expectProblem(await service.post('', bytes.subarray(0, length), headers), 400, 'bad-request');
  }
  expect(service.runs).toEqual([]);
});

describe('the upload limit', () => {
  test.each([
    ['a file', tooLarge],
    ['a part', formOf(['image', tooLarge])],
    ['parts together', formOf(['image', png], ['image', large])],
  ])('holds for %s', async (_name, body) => {
    await expectProblem(await service.post('', body), 413, 'over-limit', /TEXKILN_MAX_UPLOAD_BYTES/);
  });

  test('stops a chunked body before its end', async () => {
    const request = service.open('');
    request.write(tooLarge);
    await expectProblem(await answerTo(request), 413, 'over-limit');
  });

  test('has a smaller one for the spec', async () => {
    const form = formOf(['spec', `{}${' '.repeat(2 ** 20)}`], ['image', png]);
    await expectProblem(await service.post('', form), 413, 'over-limit', /spec/);
  });
});

describe.each([
  ['a bad option', '?levls=1', 1000, 400, 'bad-option'],
  ['a length over the limit', '', 2 ** 25, 413, 'over-limit'],
])('%s', (_name, query, length, status, code) => {
  test('is refused before any of the body is sent', async () => {
    const request = service.open(query, { 'Content-Length': length });
    request.flushHeaders();
    await expectProblem(await answerTo(request), status, code);
  });

  test('gets no 100 Continue', async () => {
    const request = service.open(query, { 'Content-Length': length, Expect: '100-continue' });
    let invited = false;
    request.on('continue', () => (invited = true));
    await expectProblem(await answerTo(request), status, code);
    expect(invited).toBe(false);
  });

  test('is reported to a client that writes everything before it reads', async () => {
    const socket = connect(Number(new URL(service.url).port), '127.0.0.1').pause();
    socket.write(`POST /v1/mips${query} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n`);
    socket.write(`Content-Length: ${2 ** 25}\r\n\r\n`);
    socket.write(Buffer.alloc(2 ** 25));
    await once(socket, 'drain');
    expect(await text(socket)).toContain(`"code":"${code}"`);
  });
});
