import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

// WebGL and WebGPU run on SwiftShader, so that pixels are the same with and without a GPU.
const FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--disable-quic',
];

function findChromium(): string {
  const path = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((candidate) => existsSync(candidate));
  if (!path) throw new Error('chromium is not on PATH; run .ci/install-chromium');
  return path;
}

/** A headless Chromium for the tests of one file. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  });
  afterAll(() => browser?.close());

  return {
    /** A page, and the uncaught errors and console errors that it has had. Unless shared, it closes when the test ends. */
    async open(url: string, { shared = false } = {}): Promise<{ page: Page; errors: string[] }> {
      const page = await browser.newPage();
      if (!shared) onTestFinished(() => page.close());
      const errors: string[] = [];
      page.on('pageerror', ({ message }) => errors.push(message));
      page.on('console', (message) => {
        if (message.type() === 'error') errors.push(message.text());
      });
      await page.goto(url);
      return { page, errors };
    },
  };
}
