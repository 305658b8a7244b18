import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';
import sharp from 'sharp';
import { afterAll, expect } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { createEngine } from '../../engine/index.ts';
import { buildApp } from '../../server/app.ts';
import { validKtx2 } from '../support/ktx.ts';

/** The app on a loopback port. `runs` records each call of the real engine. */
export async function startService(overrides = {}, settings = {}) {
  const limits = { ...DEFAULT_LIMITS, ...overrides };
  const real = await createEngine({ limits, threads: 1, oneShot: true });
  const runs = [];
  const engine = {
    ...real,
    run(job, inputs, options) {
      const result = real.run(job, inputs, options);
      // The server frees an upload once it has answered.
      const uploaded = Buffer.from(inputs[0]?.bytes ?? inputs[0] ?? []);
      runs.push({ job, inputs, uploaded, signal: options.signal, result });
      return result;
    },
  };
  const app = await buildApp({ engine, limits, ...settings });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  return {
    app,
    engine,
    url,
    runs,
    post: (query, body, headers = {}) => fetch(`${url}/v1/mips${query}`, { method: 'POST', body, headers }),
    /** A request whose body the test writes by hand. */
    open(query, headers = {}) {
      const request = httpRequest(`${url}/v1/mips${query}`, { method: 'POST', headers, agent: false });
      return request.on('error', () => {});
    },
    async close() {
      app.server.closeAllConnections();
      await app.close();
      await engine.close();
    },
  };
}

/** A service for the tests of one file. */
export async function useService(limits = {}, settings = {}) {
  const service = await startService(limits, settings);
  afterAll(() => service.close());
  return service;
}

export async function answerTo(request) {
  const [response] = await once(request, 'response');
  return new Response(await buffer(response), { status: response.statusCode, headers: response.headers });
}

export async function ktx2Of(response) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (response.status !== 200) throw new Error(`${response.status}: ${Buffer.from(bytes).toString()}`);
  return validKtx2(bytes);
}

export async function expectProblem(response, status, code, detail = /\S/) {
  expect(response.headers.get('content-type')).toBe('application/problem+json');
  expect(await response.json()).toMatchObject({
    type: 'about:blank',
    title: expect.any(String),
    status,
    code,
    detail: expect.stringMatching(detail),
  });
  expect(response.status).toBe(status);
}

export function formOf(...parts) {
  const form = new FormData();
  for (const [name, value] of parts) form.append(name, typeof value === 'string' ? value : new Blob([value]));
  return form;
}

/** A black and white checker: its level 1 is 188 as colour and 128 as data. */
export function checkerPng(side, compressionLevel = 6) {
  const texels = Buffer.alloc(side * side * 3);
  for (let i = 0; i < side * side; i++) {
    if (((i % side) + Math.floor(i / side)) % 2) texels.fill(255, 3 * i, 3 * i + 3);
  }
  return sharp(texels, { raw: { width: side, height: side, channels: 3 } })
    .png({ compressionLevel })
    .toBuffer();
}

/** Its EXIF orientation gives a warning. */
export async function rotatedJpeg() {
  return sharp(await checkerPng(8))
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer();
}
