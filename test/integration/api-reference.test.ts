import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkerPng, useService } from '../routes/service.ts';
import { useBrowser } from '../support/browser.ts';

const CHECKER = await checkerPng(8);

const browser = useBrowser();
const service = await useService();

test('"Try it out" offers a texture as a download, and still draws a PNG', async () => {
  const { page, errors } = await browser.open(`${service.url}/docs#/operations/mips`);
  page.setDefaultTimeout(120_000);
  await page.getByRole('button', { name: 'Try it out' }).click();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'checker.png', mimeType: 'image/png', buffer: CHECKER });
  await page.locator('[data-param-name=backend] select').selectOption('cpu');
  const answer = page.locator('.live-responses-table');
  const execute = async (container) => {
    await page.locator('[data-param-name=container] select').selectOption(container);
    await page.getByRole('button', { name: 'Execute' }).click();
  };

  for (const container of ['ktx2', 'dds']) {
    await execute(container);
    const link = answer.locator(`a[download="texture.${container}"]`);
    const [file] = await Promise.all([page.waitForEvent('download'), link.click()]);
    const expected = await service.engine.run({ op: 'mips', backend: 'cpu', container }, [CHECKER], {});
    expect(readFileSync(await file.path())).toEqual(Buffer.from(expected.bytes()));
    expect(await answer.locator('img').count()).toBe(0);
  }
  await execute('png');
  expect(await answer.locator('img').evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(
    8,
  );
  expect(errors).toEqual([]);
});
