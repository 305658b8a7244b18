import { describe, expect, test } from 'vitest';
import { encodeDds } from '../../../fixtures/dds.ts';
import { transcodedByKtx } from '../../support/block-decoders.ts';
import { pngOf } from '../../support/engine.ts';
import { SCREENS, usePage } from './open-page.ts';

const SIDE = 16;
const TEXELS = Array.from({ length: SIDE ** 2 }, (_, at) => [(at * at) % 251, (7 * at) % 256, at % 200, 255]);
const PHOTO = { 'photo.png': pngOf(SIDE, TEXELS) };
const BLUE = [0, 0, 255];
/** The left quarter passes the alpha test. */
const LEAF = {
  'leaf.png': pngOf(
    SIDE,
    TEXELS.map((_, at) => [...BLUE, at % SIDE < 4 ? 200 : 100]),
  ),
};

const { service, openPage } = await usePage();

function texelsOf(bytes) {
  return Array.from({ length: bytes.length / 4 }, (_, at) => Array.from(bytes.slice(4 * at, 4 * at + 4)));
}

describe.each(SCREENS)('on a $screen', (screen) => {
  test('the download is shown decoded, against its source, and as their difference', async () => {
    const { page, choose, done, pixel, pixels, drag, text, download, isInView } = await openPage(
      { encode: 'etc1s' },
      screen,
    );
    await choose(PHOTO);
    await done();
    const { report, byteLength } = await service.engine.run(
      { op: 'mips', encode: 'etc1s', backend: 'cpu' },
      Object.values(PHOTO),
      {},
    );
    const figures = await text('figures');
    for (const figure of [
      report.format,
      `${byteLength.toLocaleString('en')} bytes`,
      `${report.figures.psnr.toFixed(2)} dB`,
    ])
      expect(figures).toContain(figure);
    expect(await isInView('figures')).toBe(true);

    const decoded = texelsOf(transcodedByKtx(await download()));
    expect(decoded).not.toEqual(TEXELS);
    await page.getByLabel('Zoom').selectOption('8×');
    expect([await pixel(8 * 7), await pixel(8 * 8)]).toEqual([TEXELS[7], decoded[8]]);
    await drag('#slider', 8 * 4, 0);
    expect([await pixel(8 * 11), await pixel(8 * 13)]).toEqual([TEXELS[11], decoded[13]]);

    await page.getByLabel('Zoom').selectOption('1×');
    await page.locator('#slider').fill('100');
    expect(texelsOf(await pixels())).toEqual(TEXELS);
    await page.getByRole('radio', { name: 'Result' }).check();
    expect(texelsOf(await pixels())).toEqual(decoded);

    await page.getByRole('radio', { name: 'Difference' }).check();
    await page.getByLabel('White at').selectOption('25 %');
    await page.locator('#channels').selectOption('G');
    expect(await text('white-unit')).toContain('64 codes');
    const heats = texelsOf(await pixels()).map(([red, green, blue]) => red + green + blue);
    expect(heats).toEqual(
      decoded.map(([, green], at) => Math.min(12 * Math.abs(green - TEXELS[at][1]), 765)),
    );
  });

  test('a change of preset, quality or effort runs at once, and keeps the view', async () => {
    const { page, choose, done, set, text } = await openPage({}, screen);
    await choose(PHOTO);
    await done();
    expect(await page.locator('#views').isVisible()).toBe(false);
    await page.locator('#level').selectOption('1');
    await set('preset', 'desktop');
    await done();
    expect(await text('figures')).toMatch(/bc7-rgba-unorm-srgb[^]*PSNR[^]*effort normal/);
    await set('effort', 'fast');
    await done();
    expect(await text('figures')).toContain('effort fast');
    await set('quality', '30');
    await page.keyboard.press('Tab');
    await done();
    expect(await text('figures')).toContain('quality 30');
    expect(await page.locator('#level :checked').textContent()).toMatch(/^1: 8×8, \d+\.\d\d dB$/);
    await page.getByText('Statistics of level 1, decoded').waitFor();
  });

  test.each([
    { alphaCutoff: '0.5' },
    { alphaCutoff: '0.5', format: 'bc3' },
    { op: 'pipeline', steps: '[{"op":"mips","alphaCutoff":0.5}]' },
  ])('with %j each level shows its cut-out and its share', async (options) => {
    const { page, choose, done, pixel, pixels } = await openPage(options, screen);
    await choose(LEAF);
    await done();
    expect(await page.locator('#coverage strong').allInnerTexts()).toEqual([
      '25.0 %',
      '25.0 %',
      '25.0 %',
      '25.0 %',
      '0.0 %',
    ]);
    await page.getByLabel('Zoom').selectOption('1×');
    await page.getByTitle('Show level 2').click();
    const row = [[...BLUE, 255], ...Array.from({ length: 3 }, () => [0, 0, 0, 0])];
    expect(texelsOf(await pixels())).toEqual([...row, ...row, ...row, ...row]);
    await page.getByLabel('Cut out at 0.5').uncheck();
    expect((await pixel(3))[3]).toBeGreaterThan(0);
  });
});

test('copied blocks are shown decoded, with nothing to compare', async () => {
  const { page, choose, done, pixel } = await openPage({ op: 'pack' });
  // Red and blue endpoints, and the index 2 at every texel.
  const block = [...Array(8).fill(255), 0, 248, 31, 0, ...Array(4).fill(0xaa)];
  await choose({ 'a.dds': encodeDds({ width: 4, height: 4, fourCC: 'DXT3' }, block) });
  await done();
  expect(await pixel()).toEqual([170, 0, 85, 255]);
  expect(await page.locator('#views').isVisible()).toBe(false);
});
