import { expect, test } from 'vitest';
import { encodeDds } from '../../fixtures/dds.ts';
import { checkerPng, useService } from './service.ts';

const { url } = await useService();
const post = (body, query = '') => fetch(`${url}/v1/info${query}`, { method: 'POST', body });
const VOLUME = encodeDds({ width: 8, height: 5, depth: 3, levels: 2, fourCC: 'DXT5' }, new Uint8Array(208));

function formOf(...files) {
  const form = new FormData();
  for (const file of files) form.append('image', new Blob([file]), 'file');
  return form;
}

test('a body is described', async () => {
  expect(await (await post(VOLUME)).json()).toMatchObject({
    fileType: 'dds',
    storedFormat: 'bc3-rgba-unorm',
    format: 'rgba8unorm',
    depth: 3,
    fileBytes: 336,
    gpuBytes: 208,
    levels: [
      { width: 8, height: 5, depth: 3, fileBytes: 192, gpuBytes: 192 },
      { width: 4, height: 2, depth: 1, fileBytes: 16, gpuBytes: 16 },
    ],
  });
});

test('so is the one part of a form', async () => {
  const png = await checkerPng(8);
  expect(await (await post(formOf(png))).json()).toMatchObject({
    storedFormat: 'rgba8unorm',
    fileBytes: png.length,
    gpuBytes: 256,
  });
});

test.each([
  ['two files', formOf(VOLUME, VOLUME), '', 400, 'send one'],
  ['an option', VOLUME, '?format=bc7', 400, 'leave out format'],
  ['a file that is cut short', VOLUME.subarray(0, 300), '', 422, 'need 208 bytes'],
  ['KTX 1', Buffer.from('\xabKTX 11\xbb\r\n\x1a\n', 'latin1'), '', 415, 'ktx2ktx2'],
])('%s is refused', async (_, body, query, status, remedy) => {
  expect(await (await post(body, query)).json()).toMatchObject({
    status,
    detail: expect.stringContaining(remedy),
  });
});
