// Serves three-page.ts and the files that it draws, and calls it in Chromium.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect } from 'vitest';
import { useBrowser } from '../support/browser.ts';

export const RENDERERS = ['webgl', 'webgpu'];
const PNG_FIRST_BYTE = 0x89;

export function useThree() {
  const browser = useBrowser();
  const pages = new Map<string, ReturnType<typeof browser.open>>();
  const files = new Map<string, Uint8Array | string>([
    ['/', '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/page.js"></script>'],
  ]);
  const server = createServer(({ url }, response) => {
    const [path] = url.split('?');
    const type = { js: 'text/javascript', png: 'image/png' }[path.split('.').pop()] ?? 'text/html';
    response.writeHead(files.has(path) ? 200 : 404, { 'content-type': type });
    response.end(files.get(path));
  });

  beforeAll(async () => {
    const entryPoints = ['test/integration/three-page.ts'];
    const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false });
    files.set('/page.js', outputFiles[0].contents);
    for (const name of ['basis/basis_transcoder.js', 'basis/basis_transcoder.wasm'])
      files.set(`/${name}`, readFileSync(`node_modules/three/examples/jsm/libs/${name}`));
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });
  afterAll(() => void server.close());

  async function open(query: string) {
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/?${query}`;
    const opened = await browser.open(url, { shared: true });
    await expect
      .poll(async () => opened.errors[0] ?? opened.page.evaluate(() => 'three' in globalThis), {
        timeout: 60_000,
      })
      .toBe(true);
    return opened;
  }

  return {
    /** Calls a function of the page on a file. `setup` is the page's query, and there is one page for each. */
    async draw(setup: Record<string, string>, name: string, bytes: Uint8Array, ...args): Promise<number[][]> {
      const query = String(new URLSearchParams(setup));
      if (!pages.has(query)) pages.set(query, open(query));
      const { page, errors } = await pages.get(query);
      const url = `/${files.size}${bytes[0] === PNG_FIRST_BYTE ? '.png' : ''}`;
      files.set(url, bytes);
      const pixels = await page.evaluate((call) => globalThis['three'][call.name](...call.args), {
        name,
        args: [url, ...args],
      });
      expect(errors.splice(0)).toEqual([]);
      return pixels;
    },
  };
}
