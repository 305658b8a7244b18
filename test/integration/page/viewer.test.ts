import { describe, expect, test } from 'vitest';
import { checkerPng } from '../../routes/service.ts';
import { pngOf } from '../../support/engine.ts';
import { PATIENT, SCREENS, usePage } from './open-page.ts';

const CHECKER = await checkerPng(8);
const GREYS = { rawFormat: 'r8unorm', rawWidth: '2', rawHeight: '2', rawLayers: '6' };
/** Layer n holds 10 n. */
const LAYERS = { flat: Uint8Array.from({ length: 24 }, (_, at) => 10 * (at >> 2)) };

const { service, openPage } = await usePage();

describe.each(SCREENS)('on a $screen', (screen) => {
  test('a dropped image shows its levels, statistics and verdict, and downloads', async () => {
    const { page, text, pixel, download } = await openPage({}, screen);
    await page.evaluate(
      (bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], 'checker.png'));
        document.querySelector('main').dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      },
      [...CHECKER],
    );
    expect(await text('verdict')).toMatch(/^Verify: pass\s[^]*\n1\t4×4\t16\t0\t0\.\d+ codes\t0\.\d+ codes\n/);
    await page.getByLabel('Zoom').selectOption('4×');
    expect([await pixel(3, 3), await pixel(4, 3)]).toEqual([
      [0, 0, 0, 255],
      [255, 255, 255, 255],
    ]);
    expect(await text('statistics')).toContain('R\t0\t0.5\t1\t0.5\n');
    expect(await page.locator('.histogram path').count()).toBe(4);

    await page.locator('#canvas').press('ArrowRight');
    expect(await text('texel')).toBe('Texel 5, 4: R 255 G 255 B 255 A 255');
    await page.locator('#level').selectOption('1: 4×4');
    await page.getByText('Statistics of level 1, as stored').waitFor();
    expect(await pixel(8, 8)).toEqual([188, 188, 188, 255]);
    expect(await text('statistics')).toContain('R\t0.73725\t0.73725\t0.73725\t0\n');
    expect(await download()).toEqual(
      Buffer.from((await service.engine.run({ op: 'mips', backend: 'cpu' }, [CHECKER], {})).bytes()),
    );
  });

  test('a zoomed picture follows a drag', async () => {
    const { page, choose, done, drag, pixel } = await openPage(
      { rawFormat: 'r8unorm', rawWidth: '64', rawHeight: '1' },
      screen,
    );
    await choose({ ramp: Uint8Array.from({ length: 64 }, (_, x) => x) });
    await done();
    await page.getByLabel('Zoom').selectOption('32×');
    const [before] = await pixel();
    await drag('#canvas', -96, 0);
    expect((await pixel())[0]).toBe(before + 3);
  });

  test.each(['ktx2', 'raw'])('a cube in a %s file can be looked around in', async (container) => {
    const { page, choose, done, drag, text, pixels } = await openPage(
      { ...GREYS, cube: 'true', container },
      screen,
    );
    const ahead = () =>
      page
        .locator('#canvas')
        .evaluate((own) => own.getContext('2d').getImageData(own.width / 2, own.height / 2, 1, 1).data[0]);
    await choose(LAYERS);
    await done();
    expect(await ahead()).toBe(40);
    // 56° to the right.
    const { width, height } = await page.locator('#canvas').boundingBox();
    await drag('#canvas', -0.41 * Math.max(width, height), 0);
    expect(await ahead()).toBe(0);
    await page.locator('#canvas').press('Shift+ArrowUp');
    expect(await text('texel')).toMatch(/of \+Y: R 20$/);
    await page.locator('#layer').selectOption('5: −Z');
    expect(await ahead()).toBe(50);
    await page.getByText('Statistics of level 0, layer 5: −Z').waitFor();
    await page.getByLabel('Look around').uncheck();
    await page.getByLabel('Zoom').selectOption('1×');
    expect(await pixels()).toEqual(Array.from({ length: 4 }, () => [50, 50, 50, 255]).flat());
  });

  test('a volume is sliced across each axis', async () => {
    const { page, choose, done, pixels } = await openPage(
      { rawFormat: 'r8unorm', rawWidth: '2', rawHeight: '3', rawDepth: '4' },
      screen,
    );
    // The digits of a texel are its x, y and z.
    await choose({
      fog: Uint8Array.from(
        { length: 24 },
        (_, at) => 100 * (at % 2) + 10 * ((at >> 1) % 3) + Math.floor(at / 6),
      ),
    });
    await done();
    await page.getByLabel('Zoom').selectOption('1×');
    const slice = async (axis, at) => {
      await page.getByLabel('Axis').selectOption(axis);
      await page.locator('#slice').fill(at);
      return (await pixels()).filter((_, index) => index % 4 === 0);
    };
    expect(await slice('Z', '3')).toEqual([3, 103, 13, 113, 23, 123]);
    expect(await slice('Y', '1')).toEqual([10, 110, 11, 111, 12, 112, 13, 113]);
    expect(await slice('X', '0')).toEqual([0, 1, 2, 3, 10, 11, 12, 13, 20, 21, 22, 23]);
    await page.getByText('Statistics of level 0, slice x = 0').waitFor();
  });

  test('depth is stretched to its own range, and keeps its digits', async () => {
    const raw = { rawFormat: 'depth32float', rawWidth: '3', rawHeight: '1' };
    const { page, choose, done, pixel, text } = await openPage(
      { op: 'hiz', depth: 'standard', ...raw },
      screen,
    );
    await choose({ depth: Float32Array.of(0.9999, 0.99992, 0.99997).buffer });
    await done();
    await page.getByLabel('Zoom').selectOption('1×');
    const greys = () => Promise.all([0, 1, 2].map(async (x) => (await pixel(x))[0]));
    expect(await greys()).toEqual([0, 73, 255]);
    expect(await text('range')).toBe('0.9999 to 0.99997');
    expect(await text('statistics')).toContain('R\t0.9999\t0.99993\t0.99997\t');
    expect(await page.locator('.x-ticks span').allInnerTexts()).toEqual(['0.9999', '0.999935', '0.99997']);
    expect(await page.locator('.x-title, .y-title').allInnerTexts()).toEqual([
      'texels, on a √ scale',
      'value',
    ]);
    await page.getByLabel('Stretch to its range').uncheck();
    expect(await greys()).toEqual([255, 255, 255]);
    await expect.poll(() => page.locator('.x-title').innerText(), PATIENT).toBe('value, on a log scale');
  });

  test('stats shows the figures of the layer or cube that is chosen', async () => {
    const { page, choose, text } = await openPage(
      { op: 'stats', ...GREYS, rawFormat: 'r8uint', cube: 'true' },
      screen,
    );
    await choose(LAYERS);
    await page.getByLabel('Statistics of').selectOption('layer 3');
    expect(await text('statistics')).toContain('R\t30\t30\t30\t0');
    await page.getByLabel('Statistics of').selectOption('cube 0');
    expect(await text('statistics')).toContain('R\t0\t25\t50\t17.078');
    expect(await page.locator('#download').getAttribute('download')).toBe('flat.json');
  });
});

test('a stretched histogram of codes holds every texel', async () => {
  const { page, choose, text } = await openPage({ rawFormat: 'r16unorm', rawWidth: '3', rawHeight: '1' });
  await choose({ height: Uint16Array.of(30_001, 30_500, 31_003).buffer });
  expect(await text('range')).toBe('30001 to 31003');
  expect(await page.locator('.x-title').innerText()).toBe('value');
});

test('exposure brings HDR into view, layer by layer', async () => {
  const raw = { rawFormat: 'rg32float', rawWidth: '1', rawHeight: '1' };
  const { page, choose, pixel, text } = await openPage({ op: 'pack', format: 'rg16float', ...raw });
  await choose({ a: Float32Array.of(8, 0).buffer, b: Float32Array.of(16, 0).buffer });
  await page.getByLabel('Exposure').fill('-4');
  expect(await pixel()).toEqual([188, 0, 0, 255]);
  await page.locator('#layer').selectOption('1');
  expect(await pixel()).toEqual([255, 0, 0, 255]);
  expect(await text('texel')).toBe('Texel 0, 0: R 16 G 0');
});

test.each([
  { zstd: '3' },
  { container: 'png' },
  { container: 'exr', format: 'rgba32float' },
  { container: 'raw' },
  { format: 'bc7', container: 'raw' },
  { format: 'bc7', container: 'dds' },
  { target: 'gltf' },
  { op: 'color', to: 'srgb' },
  { op: 'convolve', kernel: '[[1]]' },
  { op: 'pipeline', steps: '[{"op":"mips"}]' },
])('a result made with %j is shown', async (options) => {
  const { page, choose, done, pixel } = await openPage(options);
  await choose({
    'flat.png': pngOf(
      4,
      Array.from({ length: 16 }, () => [200, 100, 50, 255]),
    ),
  });
  await done();
  await page.getByText(/^Statistics of level 0/).waitFor();
  // To the right of any slider.
  expect(await pixel(300)).toEqual([200, 100, 50, 255]);
});

test.each([
  [{ op: 'tiles', reduction: 'max' }, 'R 1 G 1 B 1 A 1', '0'],
  [{ op: 'hiz', depth: 'reversed', size: 'half' }, 'R 0', '0'],
  [{ op: 'envmap', faceSize: '2' }, /R 0\.\d+ G/, '5: −Z'],
])('the texels of %j are shown', async (options, values, lastLayer) => {
  const { page, choose, done, text } = await openPage(options);
  await choose({ 'checker.png': CHECKER });
  await done();
  expect(await text('texel')).toMatch(values);
  expect(await page.locator('#layer option').last().textContent()).toBe(lastLayer);
});

test.each([
  [{ container: 'dds', cube: 'true' }, /of \+Z: R 40$/],
  // The middle of three slices.
  [{ container: 'dds', volume: 'true' }, /: R 25$/],
  [{ format: 'bc4-r-unorm', volume: 'true' }, /: R 25\sSource: R 25$/],
])('the layers or slices of %j are found in the file', async (options, values) => {
  const { page, choose, text } = await openPage({ ...GREYS, ...options });
  await choose(LAYERS);
  await page.locator('#level').selectOption('1');
  expect(await text('texel')).toMatch(values);
});
