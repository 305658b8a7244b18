import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { OPERATION_NAMES, OPERATIONS } from '../../core/job.ts';
import { encodeDds } from '../../fixtures/dds.ts';
import { workspace } from '../cli/built-cli.ts';
import { checkerPng, useService } from '../routes/service.ts';
import { useBrowser } from '../support/browser.ts';
import { pngOf } from '../support/engine.ts';

const KEY = 'a-key-that-is-long-enough-0123456789';
const CHECKER = await checkerPng(8);

const browser = useBrowser();
const service = await useService({}, { apiKeys: [KEY] });

async function openPage({ key = KEY, op = 'mips', ...options } = {}) {
  const { page, errors } = await browser.open(service.url);
  page.setDefaultTimeout(120_000);
  await page.getByLabel('API key').fill(key);
  await page.locator('#operation').selectOption(op);
  await page.getByText('More options').click();
  for (const [name, value] of Object.entries(options)) {
    const control = page.locator(`[name=${name}]:not([type=file])`);
    if (await control.evaluate(({ tagName }) => tagName === 'SELECT')) await control.selectOption(value);
    else await control.fill(value);
  }
  return {
    page,
    errors,
    choose: (files) =>
      page.getByLabel('Images').setInputFiles(
        Object.entries(files).map(([name, bytes]) => ({
          name,
          mimeType: 'image/png',
          buffer: Buffer.from(bytes),
        })),
      ),
    text: (id) => page.locator(`#${id}:visible`).innerText(),
    pixel: (x = 0, y = 0) =>
      page
        .locator('canvas:visible')
        .evaluate((canvas, at) => [...canvas.getContext('2d').getImageData(...at, 1, 1).data], [x, y]),
    download: async () => {
      const [file] = await Promise.all([page.waitForEvent('download'), page.getByText('Download').click()]);
      return readFileSync(await file.path());
    },
  };
}

test('the page needs no key, allows only itself, and lists every operation and option', async () => {
  const { headers } = await fetch(service.url);
  expect(headers.get('content-security-policy')).toContain("default-src 'none'");
  expect(headers.get('content-security-policy')).not.toMatch(/unsafe|http|\*/);
  const { page, errors } = await openPage({ key: '' });
  expect(await page.locator('#operation option').allTextContents()).toEqual(OPERATION_NAMES);
  for (const op of OPERATION_NAMES) {
    await page.locator('#operation').selectOption(op);
    const names = await page
      .locator('form [name]:not([type=file])')
      .evaluateAll((all) => all.map(({ name }) => name));
    expect(new Set([...names, 'verify'])).toEqual(new Set(Object.keys(OPERATIONS[op].options)));
  }
  expect(errors).toEqual([]);
});

test('a dropped image shows its levels, statistics and verdict, and downloads', async () => {
  const { page, errors, text, pixel, download } = await openPage();
  await page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], 'checker.png'));
      document.querySelector('main').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [...CHECKER],
  );
  expect(await text('verdict')).toMatch(/^Verify: pass\s[^]*\n0\t8×8\t64\t0\t/);
  await page.getByLabel('Zoom').selectOption('4×');
  expect([await pixel(3, 3), await pixel(4, 3)]).toEqual([
    [0, 0, 0, 255],
    [255, 255, 255, 255],
  ]);
  expect(await text('statistics')).toContain('R\t0\t0.5\t1\t0.5\t0');
  expect(await page.locator('.histogram path').count()).toBe(4);

  await page.locator('#stage').focus();
  await page.keyboard.press('ArrowRight');
  expect(await text('texel')).toBe('Texel 5, 4: R 255 G 255 B 255 A 255');
  await page.locator('#level').selectOption('1: 4×4');
  await page.getByText('Statistics of level 1').waitFor();
  expect(await pixel(8, 8)).toEqual([188, 188, 188, 255]);
  expect(await text('statistics')).toContain('R\t0.7373\t0.7373\t0.7373\t0\t0');
  expect(await download()).toEqual(
    Buffer.from((await service.engine.run({ op: 'mips' }, [CHECKER], {})).bytes()),
  );
  expect(errors).toEqual([]);
});

test('exposure brings HDR into view, layer by layer', async () => {
  const raw = { rawFormat: 'r32float', rawWidth: '1', rawHeight: '1' };
  const { page, choose, pixel, text } = await openPage({ op: 'pack', format: 'r16float', ...raw });
  await choose({ a: Float32Array.of(8).buffer, b: Float32Array.of(16).buffer });
  await page.getByLabel('Exposure').fill('-4');
  expect(await pixel()).toEqual([188, 188, 188, 255]);
  await page.locator('#layer').selectOption('1');
  expect(await pixel()).toEqual([255, 255, 255, 255]);
  expect(await text('texel')).toBe('Texel 0, 0: R 16');
});

test.each([
  { zstd: '3' },
  { container: 'png' },
  { container: 'exr', format: 'rgba32float' },
  { container: 'raw' },
  { format: 'bc7-rgba-unorm-srgb' },
  { format: 'bc7', container: 'raw' },
  { format: 'bc7', container: 'dds' },
  { target: 'gltf' },
  { op: 'color', to: 'srgb' },
  { op: 'convolve', kernel: '[[1]]' },
  { op: 'pipeline', steps: '[{"op":"mips"}]' },
])('a result made with %j is shown', async (options) => {
  const { page, choose, pixel } = await openPage(options);
  await choose({
    'flat.png': pngOf(
      4,
      Array.from({ length: 16 }, () => [200, 100, 50, 255]),
    ),
  });
  await page
    .locator('#statistics:visible, #error:visible, #preview-note:has-text("cannot")')
    .first()
    .waitFor();
  expect(await page.locator('main').innerText()).toContain('Statistics of level 0');
  expect(await pixel()).toEqual([200, 100, 50, 255]);
});

test.each([
  [{ op: 'tiles', reduction: 'max' }, 'R 1 G 1 B 1 A 1', '0'],
  [{ op: 'hiz', depth: 'reversed', size: 'half' }, 'R 0', '0'],
  [{ op: 'envmap', faceSize: '2', backend: 'reference' }, /R 0\.\d+ G/, '5: −Z'],
])('the texels of %j are shown', async (options, values, lastLayer) => {
  const { page, choose, text } = await openPage(options);
  await choose({ 'checker.png': CHECKER });
  await page.locator('#statistics:visible, #error:visible, #preview-note:visible').first().waitFor();
  expect(await page.locator('main').innerText()).toContain('Statistics of level 0');
  expect(await text('texel')).toMatch(values);
  expect(await page.locator('#layer option').last().textContent()).toBe(lastLayer);
});

test.each([
  [{ container: 'dds', cube: 'true' }, '1×1', '4: +Z', 'R 40'],
  [{ container: 'dds', volume: 'true' }, '1×1×3', '2', 'R 45'],
  [{ format: 'bc4-r-unorm', volume: 'true' }, '1×1×3', '2', 'R 45'],
])('the layers or slices of %j are found in the file', async (options, size, layer, value) => {
  const raw = { rawFormat: 'r8unorm', rawWidth: '2', rawHeight: '2', rawLayers: '6' };
  const { page, choose, text } = await openPage({ ...raw, ...options });
  await choose({ flat: Uint8Array.from({ length: 24 }, (_, at) => 10 * (at >> 2)) });
  await page.locator('#level').selectOption(`1: ${size}`);
  await page.locator('#layer').selectOption({ label: layer });
  expect(await text('texel')).toBe(`Texel 0, 0: ${value}`);
});

test('copied blocks are shown decoded', async () => {
  const { page, choose, pixel } = await openPage({ op: 'pack' });
  // Red and blue endpoints, and the index 2 at every texel.
  await choose({
    'a.dds': encodeDds({ width: 4, height: 4, fourCC: 'DXT3' }, [
      ...Array(8).fill(255),
      0,
      248,
      31,
      0,
      ...Array(4).fill(0xaa),
    ]),
  });
  await page.getByText('Statistics of level 0').waitFor();
  expect(await pixel()).toEqual([170, 0, 85, 255]);
});

test('stats shows its own figures', async () => {
  const { choose, text } = await openPage({ op: 'stats' });
  await choose({ 'checker.png': CHECKER });
  expect(await text('statistics')).toContain('G\t0\t0.5\t1\t0.5\t0');
  expect(await text('status')).toContain('checker.json');
});

test('odd names stay text, and the curl line makes the same file in a shell', async () => {
  const files = { [`<b>it's "$HOME";type=a,b \\ é_normal.png`]: CHECKER, '-': CHECKER };
  const { page, errors, choose, text, download } = await openPage({ size: '4x4', wrap: 'repeat, clamp' });
  await choose(files);
  const line = await text('curl');
  expect(await text('file-names')).toBe(Object.keys(files).join(', '));
  expect(await page.locator('b').count()).toBe(0);
  expect(line).not.toContain(KEY);

  const { path, list, read } = workspace(files);
  await promisify(execFile)('sh', ['-c', line], {
    cwd: path('.'),
    env: { PATH: process.env.PATH, TEXKILN_API_KEY: KEY },
  });
  const output = Object.keys(files)[0].replace('.png', '.ktx2');
  expect(list()).toEqual([...Object.keys(files), output].toSorted());
  expect(read(output)).toEqual(await download());
  expect(errors).toEqual([]);
});

test("errors and warnings are in the server's words, and Enter runs the job again", async () => {
  const { page, choose, text } = await openPage({ key: '', levels: '<i>' });
  await choose({ 'wood_normal.png': CHECKER });
  expect(await text('error')).toContain('this server needs an API key');
  await page.keyboard.type(KEY);
  await page.keyboard.press('Enter');
  expect(await text('error')).toContain('levels cannot be "<i>": use a whole number from 1 to 16');
  await page.locator('[name=levels]').fill('2');
  await page.keyboard.press('Enter');
  expect(await text('warnings')).toContain('role-guessed');
  expect(await page.locator('#error').isVisible()).toBe(false);
});

test('brdf runs without an image, even after one was chosen, and its curl line works', async () => {
  const { page, errors, choose, text, download } = await openPage();
  await choose({ 'checker.png': CHECKER });
  await text('verdict');
  await page.locator('#operation').selectOption('brdf');
  expect(await page.locator('#drop').isVisible()).toBe(false);
  await page.locator('[name=size]').fill('8');
  await page.getByRole('button', { name: 'Run' }).click();
  await page.getByText('brdf.ktx2 · 8×8').waitFor();
  await page.getByText('Statistics of level 0').waitFor();
  expect(await text('verdict')).toMatch(/^Verify: pass/);

  const folder = workspace();
  const env = { ...process.env, TEXKILN_API_KEY: KEY };
  await promisify(execFile)('sh', ['-c', await text('curl')], { cwd: folder.path('.'), env });
  expect(folder.read('brdf.ktx2')).toEqual(await download());
  expect(errors).toEqual([]);
});
