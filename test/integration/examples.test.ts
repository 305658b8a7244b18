import fastifyStatic from '@fastify/static';
import Fastify from 'fastify';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { randomImage } from '../support/backends.ts';
import { useBrowser } from '../support/browser.ts';
import { expectSameLevels, FEATURE_LEVELS, serviceLevels } from '../support/device.ts';
import { useEngine } from '../support/engine.ts';
import { runScript } from '../support/run-script.ts';

const PRINTS = {
  hiz: ['farthest depth in each quarter, from the left: 0.25 0.25 1 1'],
  // 1/2, 3/4 and 7/8 of log2(0.18 / 2).
  'auto-exposure': ['frame 1: -1.74 stops', 'frame 2: -2.61 stops', 'frame 3: -3.04 stops'],
  'jpeg-to-bc7': [
    '256×192 in 9 levels of BC7',
    expect.stringMatching(/^drawn at (4[5-9]|5\d)\.\d dB from the JPEG$/),
  ],
  'mean-without-sky': [
    'block 0: 0.000 0.000 0.000 from 0 texels',
    'block 1: 0.500 0.250 0.125 from 128 texels',
    'block 2: 0.500 0.250 0.125 from 256 texels',
  ],
};

describe.each(FEATURE_LEVELS)('on a %s device', (featureLevel) => {
  it.each(Object.entries(PRINTS))('examples/%s.js runs on the built package', (name, lines) => {
    // The example finds the tests' adapter where it would find a browser's.
    const { stdout, stderr, status } = runScript(`
      import { globals } from 'webgpu';
      import { openAdapter } from './engine/backends/gpu/dawn.ts';
      const opened = await openAdapter({ featureLevel: '${featureLevel}' });
      Object.assign(globalThis, globals);
      Object.defineProperty(globalThis, 'navigator', { value: { gpu: { requestAdapter: () => opened.adapter } } });
      await import('./examples/${name}.js');
    `);
    expect(stdout.trim().split('\n'), stderr).toEqual(lines);
    expect(status, stderr).toBe(0);
  });
});

describe('in Chromium', () => {
  const PAGE = `<!doctype html><link rel="icon" href="data:,">
    <script type="importmap">{ "imports": { "texkiln/webgpu": "/dist/webgpu.js" } }</script>`;
  const browser = useBrowser();
  const service = useEngine();
  const server = Fastify()
    .register(fastifyStatic, { root: process.cwd(), index: false })
    .get('/', (_, reply) => reply.type('text/html').send(PAGE));
  let url;
  beforeAll(async () => void (url = await server.listen({ host: '127.0.0.1', port: 0 })));
  afterAll(() => server.close());

  it.each(Object.entries(PRINTS))('examples/%s.js runs on the built package', async (name, lines) => {
    const { page, errors } = await browser.open(url);
    const printed = [];
    page.on('console', (message) => message.type() === 'log' && printed.push(message.text()));
    await page.evaluate(`import('/examples/${name}.js').then(() => {})`);
    expect(errors).toEqual([]);
    expect(printed).toEqual(lines);
  });

  it.each(['bc7-rgba-unorm-srgb', 'astc-6x6-unorm-srgb', 'etc2-rgba8unorm-srgb'])(
    "mips that are compressed to %s have the service's bytes",
    async (format) => {
      const image = randomImage('rgba8unorm-srgb', 36, 12);
      const { page, errors } = await browser.open(url);
      const call = JSON.stringify([{ ...image, data: [...image.data] }, format]);
      const levels = await page.evaluate<number[][]>(
        `import('/test/integration/compress-in-page.js').then(({ compress }) => compress(...${call}))`,
      );
      expect(errors).toEqual([]);
      const expected = await serviceLevels(service, { op: 'mips', format }, image);
      expectSameLevels(
        levels.map((level) => Uint8Array.from(level)),
        expected,
      );
    },
  );
});
